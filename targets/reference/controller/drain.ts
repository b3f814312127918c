import { hasStatus } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import { annotations } from '../../../helpers/openshift/names.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { does } from '../styles.js';
import { earlyCordonLifted } from './early-cordon.js';
import { evictPods } from './evict.js';
import { isCordoned, read } from './membership.js';
import { PodLister } from './pod-lister.js';

export const isRequested = (node: Node): boolean =>
  (Boolean(read(node, 'desiredDrain')) && read(node, 'desiredDrain') !== read(node, 'lastAppliedDrain')) ||
  (has('repeat-last-uncordon') && isCordoned(node) && read(node, 'desiredDrain')?.startsWith('uncordon-') === true);

const trustsCache = (): boolean => has('trust-cached-cordon') || has('trust-cached-uncordon');

/** Serves drain and uncordon requests. Each write is refused if the node changed since it was read live. */
export class Drainer {
  private readonly ignored = new Set<string>();
  private readonly drainsUnderWay = new Set<string>();
  private readonly pods: PodLister;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly api: Api,
    private readonly cache: ReadonlyMap<string, Node>,
  ) {
    this.pods = new PodLister(api);
    if (has('skip-cordoned-at-start')) for (const [name, node] of cache) if (isCordoned(node)) this.ignored.add(name);
  }

  reconcile(name: string): Promise<'again' | void> {
    if (!does('one-drain-at-a-time')) return this.serve(name);
    const pass = this.turn.then(() => this.serve(name));
    this.turn = pass.catch(() => undefined);
    return pass;
  }

  private async serve(name: string): Promise<'again' | void> {
    const node = trustsCache() ? this.cache.get(name) : await this.api.find(nodes, name);
    if (!node || !isRequested(node) || this.ignored.has(name)) return;
    const request = read(node, 'desiredDrain');
    const acknowledgement = { metadata: { annotations: annotations({ lastAppliedDrain: request }) } };
    try {
      if (does('acknowledge-with-uncordon') && request?.startsWith('uncordon-'))
        return void (await this.write(node, { ...acknowledgement, spec: { unschedulable: null } }));
      const served = request?.startsWith('drain-') ? await this.drain(node) : await this.uncordon(node);
      if (!served) return 'again';
      await this.write(served, acknowledgement);
      log(`node ${name}: acknowledged ${request}`);
    } catch (error) {
      if (has('give-up-on-error') && hasStatus(error, 504)) this.ignored.add(name);
      if (has('retry-abandoned-drain') && request?.startsWith('drain-')) setTimeout(() => this.drainAgain(name), 200);
      throw error;
    }
  }

  private drainAgain(name: string): void {
    this.api
      .get(nodes, name)
      .then((node) => this.drain(node))
      .catch((error: unknown) => log(String(error)));
  }

  private async drain(node: Node): Promise<Node | undefined> {
    const { name } = node.metadata;
    const remembered = (has('cordon-once') || has('remember-abandoned-drain')) && this.drainsUnderWay.has(name);
    const needsCordon = !remembered && (!isCordoned(node) || has('trust-cached-uncordon'));
    if (needsCordon && has('evict-before-cordon')) await evictPods(this.api, name, this.pods);
    const cordoned = needsCordon ? await this.write(node, { spec: { unschedulable: true } }) : node;
    this.drainsUnderWay.add(name);
    if (!(await evictPods(this.api, name, this.pods))) return undefined;
    this.drainsUnderWay.delete(name);
    return cordoned;
  }

  private async uncordon(node: Node): Promise<Node> {
    if (!has('remember-abandoned-drain')) this.drainsUnderWay.delete(node.metadata.name);
    if (!isCordoned(node) && !has('trust-cached-cordon')) return node;
    const write = this.write(
      node,
      does('cordon-when-targeting') ? earlyCordonLifted : { spec: { unschedulable: null } },
    );
    return has('ack-failed-uncordon') ? write.catch(() => node) : write;
  }

  private write(node: Node, patch: object): Promise<Node> {
    return trustsCache() ? this.api.patch(nodes, node.metadata.name, patch) : this.api.write(nodes, node, patch);
  }
}
