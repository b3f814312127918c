import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import type { FaultContext } from '../faults/fault.js';
import { Gates } from '../faults/gates.js';
import { applyObject } from '../kube/apply.js';
import { ignoreNotFound, type KubeClient } from '../kube/client.js';
import { leases, nodes, objectPath, pods } from '../kube/kinds.js';
import { type Condition, keyOf, microTime, type Node, type Pod } from '../kube/objects.js';
import { osLabel } from '../openshift/names.js';
import type { ActorContext, Closing } from './context.js';
import { reconciler } from './reconciler.js';

const heartbeatMs = 10_000;
const capacity = { cpu: '16', memory: '64Gi', pods: '110' };

/** Where a scheduler runs, it keeps the cluster's real pods off fake nodes. */
export const fakeNodeTaint = { key: 'nlc.invalid/fake', effect: 'NoSchedule' };

function readyCondition(ready: boolean): Condition {
  return { type: 'Ready', status: ready ? 'True' : 'False', lastHeartbeatTime: new Date().toISOString() };
}

/** kind's network plugin routes to the InternalIP of every node, and crashes on one that it cannot reach. */
function fitForKind({ metadata, spec, status }: Node): Node {
  const addresses = status?.addresses?.map(({ address }) => ({ type: 'ExternalIP', address }));
  return { metadata, spec: { ...spec, taints: [fakeNodeTaint] }, status: { ...status, addresses } };
}

export interface KubeletContext extends ActorContext, FaultContext, Closing {
  /** A real node lifecycle controller and scheduler look at the fake nodes. */
  hasControllers: boolean;
  removeAtClose(path: string): void;
}

/** The kubelets of all fake nodes: they register, report, run pods and end them. */
export class Kubelet {
  /** A pod whose key is held here takes its time to terminate. */
  readonly terminations: Gates;
  private readonly client: KubeClient;
  private readonly registered = new Set<string>();
  private silent = false;
  private beating = false;

  constructor(private readonly context: KubeletContext) {
    this.client = context.as('kubelet');
    this.terminations = new Gates(context);
    const tend = reconciler(context, (key) => this.tend(key));
    context.recorder.on(pods, (pod) => this.registered.has(pod.spec.nodeName ?? '') && tend(keyOf(pod)));
    const heartbeats = setInterval(() => context.inBackground(this.beat()), heartbeatMs);
    context.onClose(() => clearInterval(heartbeats));
  }

  /** Ends the heartbeats in the Nodes' status, which would wake a controller that missed an event. */
  stopHeartbeats(): void {
    this.silent = true;
  }

  /** @deprecated Use `stopHeartbeats`. */
  silence(): void {
    this.stopHeartbeats();
  }

  async register({ metadata, spec, status }: Node): Promise<Node> {
    this.registered.add(metadata.name);
    const labels = { 'kubernetes.io/hostname': metadata.name, [osLabel]: 'linux', ...metadata.labels };
    const annotations = { 'volumes.kubernetes.io/controller-managed-attach-detach': 'true', ...metadata.annotations };
    const node = {
      metadata: { ...metadata, labels, annotations },
      spec,
      status: { ...status, capacity, conditions: [readyCondition(true)], nodeInfo: { bootID: randomUUID() } },
    };
    return this.client.create(nodes, this.context.hasControllers ? fitForKind(node) : node);
  }

  /** A node that comes back has rebooted. */
  async report(name: string, ready: boolean): Promise<void> {
    const back = ready && this.context.recorder.get('Node', name)?.ready === false;
    const status = { conditions: [readyCondition(ready)], ...(back && { nodeInfo: { bootID: randomUUID() } }) };
    await this.client.patch(nodes, name, { status }, 'status').catch(ignoreNotFound);
  }

  /** The pod's containers have ended by themselves. */
  finish(key: string, phase: 'Succeeded' | 'Failed'): Promise<void> {
    return this.reportPod(key, phase);
  }

  private async reportPod(key: string, phase: string): Promise<void> {
    const conditions = [{ type: 'Ready', status: phase === 'Running' ? 'True' : 'False' }];
    await this.client.patch(pods, key, { status: { phase, conditions } }, 'status');
  }

  private async tend(key: string): Promise<void> {
    const pod: Pod | undefined = this.context.recorder.objects(pods).get(key);
    if (!pod) return;
    // Whoever made it, it cannot end without this kubelet, so it goes with the scenario.
    this.context.removeAtClose(objectPath(pods, key));
    if (pod.metadata.deletionTimestamp) {
      await this.terminations.pass(key);
      // A deletion with no grace period shows as a change first, and needs no second one.
      if (pod.metadata.deletionGracePeriodSeconds === 0) return;
      await this.client.delete(pods, key, { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
    } else if (pod.status?.phase === 'Pending') {
      await this.reportPod(key, 'Running');
    }
  }

  /** Writes back the watched Node, which saves a read unless it has changed meanwhile. */
  private async renewStatus(name: string): Promise<void> {
    const renew = ({ status }: Node): void =>
      status?.conditions?.forEach((condition) => (condition.lastHeartbeatTime = new Date().toISOString()));
    await this.client.update(nodes, name, renew, 'status', this.context.recorder.objects(nodes).get(name));
  }

  private async beat(): Promise<void> {
    // Over thousands of nodes a round can outlast the interval, and rounds that pile up would choke the API server.
    if (this.beating) return;
    this.beating = true;
    const beat = async (name: string): Promise<void> => {
      if (!this.silent) await this.renewStatus(name).catch(ignoreNotFound);
      // The node lifecycle controller takes a node without a fresh Lease for dead.
      const lease = {
        metadata: { name, namespace: 'kube-node-lease' },
        spec: { holderIdentity: name, renewTime: microTime() },
      };
      if (this.context.hasControllers) await applyObject(this.client, lease, leases);
    };
    await pMap(
      [...this.registered].filter((name) => this.context.recorder.get('Node', name)),
      beat,
      { concurrency: 4 },
    );
    this.beating = false;
  }
}
