import { pods } from '../../../helpers/kube/kinds.js';
import type { Pod } from '../../../helpers/kube/objects.js';
import type { Api } from '../api.js';

const mostSingleLists = 4;

/**
 * Lists the pods of a node live. The API server reads every pod of the cluster for that, so when many nodes drain at
 * once they share one list. It is always one that begins after they have asked.
 */
export class PodLister {
  private singleLists = 0;
  private lastShared: Promise<unknown> = Promise.resolve();
  private nextShared: Promise<Map<string | undefined, Pod[]>> | undefined;
  private sharing = 0;

  constructor(private readonly api: Api) {}

  on(node: string): Promise<Pod[]> {
    return this.singleLists < mostSingleLists && this.sharing === 0 ? this.single(node) : this.shared(node);
  }

  private async single(node: string): Promise<Pod[]> {
    this.singleLists += 1;
    const list = this.api.list(pods, { fieldSelector: `spec.nodeName=${node}` });
    return (await list.finally(() => (this.singleLists -= 1))).items;
  }

  private async shared(node: string): Promise<Pod[]> {
    if (!this.nextShared) {
      this.nextShared = this.lastShared.then(() => this.listAll());
      this.lastShared = this.nextShared.catch(() => undefined);
    }
    this.sharing += 1;
    return (await this.nextShared.finally(() => (this.sharing -= 1))).get(node) ?? [];
  }

  private async listAll(): Promise<Map<string | undefined, Pod[]>> {
    this.nextShared = undefined;
    const byNode = new Map<string | undefined, Pod[]>();
    for (const pod of (await this.api.list(pods)).items)
      byNode.set(pod.spec.nodeName, [...(byNode.get(pod.spec.nodeName) ?? []), pod]);
    return byNode;
  }
}
