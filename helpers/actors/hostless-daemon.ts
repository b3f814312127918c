import type { FaultContext } from '../faults/fault.js';
import { Gates } from '../faults/gates.js';
import type { KubeClient } from '../kube/client.js';
import { nodes } from '../kube/kinds.js';
import { versionOf } from '../kube/objects.js';
import { annotations, type NodeAnnotations } from '../openshift/names.js';
import { awaitsAcknowledgement, poolOf } from '../openshift/pools.js';
import { reportOnConfigNode } from './config-node.js';
import type { ActorContext } from './context.js';
import type { Kubelet } from './kubelet.js';
import { reconciler } from './reconciler.js';

export type DaemonStep = 'start' | 'reboot';

/** Speaks the daemon's side of the protocol for nodes that have no host, and loses no time over it. */
export class HostlessDaemon {
  /** Its points are `STEP NODE`. */
  readonly steps: Gates;
  /** Nodes whose updates need no reboot, and so no drain. */
  readonly undrained = new Set<string>();
  private readonly client: KubeClient;
  private readonly served = new Set<string>();
  private readonly wake: (node: string) => void;

  constructor(
    private readonly context: ActorContext & FaultContext,
    private readonly kubelet: Kubelet,
  ) {
    this.client = context.as('daemon');
    this.steps = new Gates(context);
    this.wake = reconciler(context, (name) => this.step(name));
    context.recorder.on(nodes, ({ metadata }) => this.served.has(metadata.name) && this.wake(metadata.name));
  }

  serve(name: string): void {
    this.served.add(name);
    this.wake(name);
  }

  /** Leaves the node to the scenario. */
  release(name: string): void {
    this.served.delete(name);
  }

  /** Returns the version of the write. */
  async annotate(name: string, values: NodeAnnotations): Promise<number> {
    return versionOf(await this.client.patch(nodes, name, { metadata: { annotations: annotations(values) } }));
  }

  async reportHealth(name: string, state: 'Done' | 'Degraded' | 'Unreconcilable', reason: string): Promise<void> {
    const { recorder } = this.context;
    const node = recorder.get('Node', name);
    const pool = node && poolOf(node, recorder.all('MachineConfigPool'));
    await reportOnConfigNode(this.client, { name, pool, config: node?.desiredConfig }, reason);
    await this.annotate(name, { state, reason });
  }

  private async step(name: string): Promise<unknown> {
    const node = this.context.recorder.get('Node', name);
    if (!node || !this.served.has(name) || awaitsAcknowledgement(node)) return;
    if (node.state !== 'Working') {
      if (node.desiredConfig === node.currentConfig) return;
      if (await this.steps.pass(`start ${name}`)) return this.step(name);
      if (this.undrained.has(name)) return this.annotate(name, { state: 'Done', currentConfig: node.desiredConfig });
      return this.annotate(name, { state: 'Working', desiredDrain: `drain-${node.desiredConfig}` });
    }
    const [, verb, config] = /^(drain|uncordon)-(.*)$/.exec(node.desiredDrain ?? '') ?? [];
    if (verb === 'uncordon') return this.annotate(name, { state: 'Done', currentConfig: config });
    await this.kubelet.report(name, false);
    await this.steps.pass(`reboot ${name}`);
    await this.kubelet.report(name, true);
    return this.annotate(name, { desiredDrain: `uncordon-${config}` });
  }
}
