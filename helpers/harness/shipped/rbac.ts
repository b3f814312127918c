// The rules that a service account is bound to, as the cluster has them.
import { isDeepStrictEqual } from 'node:util';
import type { V1ClusterRole, V1PolicyRule, V1RoleBinding } from '@kubernetes/client-node';
import type { GrantedRule } from '../../history/rights-events.js';
import { KubeClient } from '../../kube/client.js';
import { clusterKind, namespacedKind } from '../../kube/kinds.js';
import { keyOf, type KubeObject } from '../../kube/objects.js';
import { selects } from '../../kube/selectors.js';
import { poll } from '../../system/poll.js';

type RbacRole = KubeObject & Pick<V1ClusterRole, 'rules' | 'aggregationRule'>;
type Binding = KubeObject & Pick<V1RoleBinding, 'subjects' | 'roleRef'>;

const rbac = 'rbac.authorization.k8s.io/v1';
const clusterRoles = clusterKind<RbacRole>(rbac, 'ClusterRole');
const roles = namespacedKind<RbacRole>(rbac, 'Role');
const clusterBindings = clusterKind<Binding>(rbac, 'ClusterRoleBinding');
const bindings = namespacedKind<Binding>(rbac, 'RoleBinding');

const pace = { everyMs: 20, forMs: 30_000 };

export const userOf = (serviceAccount: string): string => `system:serviceaccount:${serviceAccount.replace('/', ':')}`;

export const groupsOf = (serviceAccount: string): string[] => [
  'system:authenticated',
  'system:serviceaccounts',
  `system:serviceaccounts:${serviceAccount.split('/')[0]}`,
];

function binds({ metadata, subjects }: Binding, account: string): boolean {
  return (subjects ?? []).some(({ kind, name, namespace = metadata.namespace }) =>
    kind === 'ServiceAccount'
      ? `${namespace}/${name}` === account
      : (kind === 'User' ? [userOf(account)] : groupsOf(account)).includes(name),
  );
}

/** What a controller manager does for ClusterRoles that gather the rules of others, as `view` and `edit` do. */
export async function aggregateClusterRoles(client: KubeClient): Promise<void> {
  const { items } = await client.list(clusterRoles);
  const gathered = (role: RbacRole, seen: Set<RbacRole>): V1PolicyRule[] => {
    if (seen.has(role)) return [];
    seen.add(role);
    if (!role.aggregationRule) return role.rules ?? [];
    const { clusterRoleSelectors: selectors = [] } = role.aggregationRule;
    return items
      .filter(({ metadata }) => selectors.some((selector) => selects(selector, metadata.labels)))
      .flatMap((part) => gathered(part, seen));
  };
  for (const role of items.filter(({ aggregationRule }) => aggregationRule)) {
    const rules = gathered(role, new Set());
    if (!isDeepStrictEqual(rules, role.rules ?? [])) await client.patch(clusterRoles, keyOf(role), { rules });
  }
}

/** Leaves out the bindings that every cluster starts with. */
export async function rulesOf(client: KubeClient, account: string): Promise<GrantedRule[]> {
  const own = { labelSelector: '!kubernetes.io/bootstrapping' };
  const lists = await Promise.all([client.list(clusterBindings, own), client.list(bindings, own)]);
  const granted = lists
    .flatMap(({ items }) => items)
    .filter((binding) => binds(binding, account))
    .map(async ({ metadata: { namespace }, roleRef: { kind, name } }) => {
      const role = await (kind === 'Role'
        ? client.find(roles, `${namespace}/${name}`)
        : client.find(clusterRoles, name));
      return (role?.rules ?? []).flatMap(({ apiGroups = [], resources, verbs, resourceNames }) =>
        resources ? { source: `${kind} ${name}`, namespace, apiGroups, resources, verbs, resourceNames } : [],
      );
    });
  return (await Promise.all(granted)).flat();
}

/** The authorizer learns of a rule a moment after it is stored. A refusal in between would be held against the role. */
export async function untilInForce(admin: KubeClient, account: string, rules: GrantedRule[]): Promise<void> {
  const credentials = async (): ReturnType<typeof admin.connection.credentials> => ({
    ...(await admin.connection.credentials()),
    'impersonate-user': userOf(account),
  });
  const client = new KubeClient({ ...admin.connection, credentials });
  const essence = ({ apiGroups, resources, verbs, resourceNames }: Partial<GrantedRule>): string =>
    JSON.stringify([apiGroups, resources, verbs, resourceNames]);
  const review = async (namespace: string | undefined): Promise<void> => {
    const { status } = await client.send<{ status: { resourceRules: Partial<GrantedRule>[] } }>(
      'POST',
      '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews',
      { spec: { namespace: namespace ?? 'default' } },
    );
    const known = new Set(status.resourceRules.map(essence));
    const late = rules.find((rule) => rule.namespace === namespace && !known.has(essence(rule)));
    if (late) throw new Error(`the API server does not apply the ${late.source} to ${account}`);
  };
  const namespaces = new Set(rules.map(({ namespace }) => namespace));
  await Promise.all([...namespaces].map((namespace) => poll(() => review(namespace), pace)));
}
