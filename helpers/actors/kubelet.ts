import { ignoreNotFound, type KubeClient } from '../kube/client.js';
import { nodes, pods } from '../kube/kinds.js';
import { osLabel } from '../kube/names.js';
import { type Condition, keyOf, type Node, type Pod } from '../kube/objects.js';
import type { Rig } from '../scenario/rig.js';
import { mapConcurrently } from '../system/concurrency.js';
import { Gates } from './gates.js';
import { reconciler } from './reconciler.js';

const heartbeatMs = 10_000;

function readyCondition(ready: boolean): Condition {
  return { type: 'Ready', status: ready ? 'True' : 'False', lastHeartbeatTime: new Date().toISOString() };
}

/** The kubelets of all fake nodes: they register, report, run pods and end them. */
export class Kubelet {
  /** A pod whose key is held here takes its time to terminate. */
  readonly terminations: Gates;
  private readonly client: KubeClient;
  private readonly registered = new Set<string>();
  private readonly heartbeats: NodeJS.Timeout;

  constructor(private readonly rig: Rig) {
    this.client = rig.as('kubelet');
    this.terminations = new Gates(rig);
    const terminate = reconciler(rig, async (key) => {
      await this.terminations.pass(key);
      await this.client.delete(pods, key, { gracePeriodSeconds: 0 });
    });
    rig.recorder.on(pods, (pod, deleted) => {
      if (!deleted && pod.metadata.deletionTimestamp && this.registered.has(pod.spec.nodeName ?? ''))
        terminate(keyOf(pod));
    });
    this.heartbeats = setInterval(() => rig.inBackground(this.beat()), heartbeatMs);
    rig.onClose(() => this.silence());
  }

  /** Ends the heartbeats, which would wake a controller that missed an event. */
  silence(): void {
    clearInterval(this.heartbeats);
  }

  register({ metadata, spec, status }: Node): Promise<Node> {
    this.registered.add(metadata.name);
    const labels = { 'kubernetes.io/hostname': metadata.name, [osLabel]: 'linux', ...metadata.labels };
    const annotations = { 'volumes.kubernetes.io/controller-managed-attach-detach': 'true', ...metadata.annotations };
    return this.client.create(nodes, {
      metadata: { ...metadata, labels, annotations },
      spec,
      status: { ...status, conditions: [readyCondition(true)] },
    });
  }

  async report(name: string, ready: boolean): Promise<void> {
    await this.client
      .patch(nodes, name, { status: { conditions: [readyCondition(ready)] } }, 'status')
      .catch(ignoreNotFound);
  }

  async run(pod: Pod): Promise<void> {
    await this.client.create(pods, pod);
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    await this.client.patch(pods, keyOf(pod), { status }, 'status');
  }

  private async beat(): Promise<void> {
    const renew = ({ status }: Node): void =>
      status?.conditions?.forEach((condition) => (condition.lastHeartbeatTime = new Date().toISOString()));
    const living = [...this.registered].filter((name) => this.rig.recorder.get('Node', name));
    await mapConcurrently(living, (name) => this.client.update(nodes, name, renew, 'status').catch(ignoreNotFound), 4);
  }
}
