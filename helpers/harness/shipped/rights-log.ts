import type { Role } from '../../history/events.js';
import type { Access, GrantedRule } from '../../history/rights-events.js';
import type { HistoryWriter } from '../../history/writer.js';
import type { KubeClient } from '../../kube/client.js';
import { isWrite, type RequestInfo } from '../../kube/request-info.js';
import { groupsOf, rulesOf, untilInForce, userOf } from './rbac.js';

interface Grant {
  account: string;
  rules: GrantedRule[];
}

/** As the authorizer sees it, a list that selects one name is a request for that object. */
const nameIn = ({ name, query }: RequestInfo): string | undefined =>
  name ?? /(?:^|,)metadata\.name==?([^,]+)/.exec(query.get('fieldSelector') ?? '')?.[1];

/** Records the rights that each role has, and the first time that it uses or lacks one. */
export class RightsLog {
  /** By role. */
  readonly denied = new Map<Role, Access[]>();
  private readonly grants = new Map<Role, Grant>();
  private readonly recorded = new Set<string>();

  constructor(
    private readonly client: KubeClient,
    private readonly history: HistoryWriter,
  ) {}

  /** Resolves when the role may start. */
  async grant(role: Role, account: string | undefined): Promise<void> {
    const rules = account ? await rulesOf(this.client, account) : [];
    if (account) {
      await untilInForce(this.client, account, rules);
      this.grants.set(role, { account, rules });
    }
    this.history.record({ type: 'grant', actor: role, serviceAccount: account, rules });
  }

  /** Takes the API server's answer to each request that a role makes as its account. */
  async note(role: Role, info: RequestInfo, status: number): Promise<void> {
    const grant = this.grants.get(role);
    if (!grant) return;
    // A patch or an update that makes its object needs both rights.
    const mayCreate = isWrite(info.verb) && info.name !== undefined && !info.subresource && info.verb !== 'delete';
    for (const verb of mayCreate && status === 201 ? [info.verb, 'create'] : [info.verb])
      if (status !== 403 && this.isNew(role, this.accessOf(grant, info, verb), false))
        this.history.record({ type: 'access', actor: role, ...this.accessOf(grant, info, verb) });
    if (status !== 403) return;
    const applies = mayCreate && info.query.has('fieldManager');
    for (const verb of applies ? [info.verb, 'create'] : [info.verb]) {
      const access = this.accessOf(grant, info, verb);
      if (!this.isNew(role, access, true)) return;
      // Admission refuses with 403 too.
      if (await this.allows(grant, { ...access, name: nameIn(info) })) continue;
      this.denied.set(role, [...(this.denied.get(role) ?? []), access]);
      return this.history.record({ type: 'access', actor: role, ...access, denied: true });
    }
  }

  private accessOf({ rules }: Grant, info: RequestInfo, verb: string): Access {
    const name = nameIn(info);
    return {
      verb,
      group: info.groupPath.startsWith('/apis/') ? (info.groupPath.split('/')[2] ?? '') : '',
      resource: [info.resource, info.subresource].filter(Boolean).join('/'),
      // A namespace lies in itself.
      namespace: info.namespace ?? (info.resource === 'namespaces' ? info.name : undefined),
      name: rules.some(({ resourceNames }) => resourceNames?.includes(name ?? '')) ? name : undefined,
    };
  }

  private isNew(role: Role, access: Access, refused: boolean): boolean {
    const key = JSON.stringify([role, access, refused]);
    return !this.recorded.has(key) && Boolean(this.recorded.add(key));
  }

  private async allows({ account }: Grant, access: Access): Promise<boolean> {
    const [resource, subresource] = access.resource.split('/');
    const spec = {
      user: userOf(account),
      groups: groupsOf(account),
      resourceAttributes: { ...access, resource, subresource },
    };
    const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
    return (await this.client.send<{ status: { allowed: boolean } }>('POST', path, { spec })).status.allowed;
  }
}
