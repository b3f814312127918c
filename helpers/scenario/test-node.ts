import type { NodeFacts, PodFacts } from '../history/facts.js';
import { nodes } from '../kube/kinds.js';
import { nodeRoleLabel } from '../kube/names.js';
import type { Node } from '../kube/objects.js';
import { awaitsAcknowledgement } from '../verdicts/pools.js';
import type { Parties } from './parties.js';
import type { TestPod } from './workloads.js';

/** A node, with what its daemon, its kubelet and an administrator can do to it. */
export class TestNode {
  constructor(
    private readonly parties: Parties,
    readonly name: string,
  ) {}

  get facts(): NodeFacts | undefined {
    return this.parties.rig.recorder.get('Node', this.name);
  }

  get acknowledged(): boolean {
    return !this.facts || !awaitsAcknowledgement(this.facts);
  }

  addPod(type: PodFacts['type'] = 'workload'): Promise<TestPod> {
    return this.parties.workloads.addPod(this.name, type);
  }

  /** From here the scenario speaks for the node's daemon, until it waits for the pool. Returns the request's version. */
  requestDrain(config = this.facts?.currentConfig): Promise<number> {
    return this.request(`drain-${config}`);
  }

  requestUncordon(): Promise<number> {
    return this.request(`uncordon-${this.facts?.currentConfig}`);
  }

  untilAcknowledged(): Promise<boolean> {
    const { waits, recorder } = this.parties.rig;
    return waits.until(`the acknowledgement of ${this.facts?.desiredDrain} on ${this.name}`, () => {
      const pods = recorder.all('Pod').filter(([, pod]) => pod.node === this.name && !pod.terminating);
      return (
        this.acknowledged || `${this.facts?.unschedulable ? 'cordoned' : 'schedulable'}, running pods: ${pods.length}`
      );
    });
  }

  untilCordoned(): Promise<boolean> {
    return this.parties.rig.waits.until(
      `the cordon of ${this.name}`,
      () => this.facts?.unschedulable === true || 'schedulable',
    );
  }

  untilDone(): Promise<boolean> {
    return this.parties.rig.waits.until(
      `${this.name} to report Done`,
      () => this.facts?.state === 'Done' || (this.facts?.state ?? 'no state'),
    );
  }

  async removeRole(role: string): Promise<void> {
    await this.parties.admin.update(nodes, this.name, ({ metadata }) => delete metadata.labels?.[nodeRoleLabel(role)]);
  }

  async reportDegraded(): Promise<void> {
    await this.parties.daemon.annotate(this.name, { state: 'Degraded', reason: 'the scenario says so' });
  }

  setReady(ready: boolean): Promise<void> {
    return this.parties.kubelet.report(this.name, ready);
  }

  cordon(): Promise<void> {
    return this.administer((spec) => (spec.unschedulable = true));
  }

  uncordon(): Promise<void> {
    return this.administer((spec) => delete spec.unschedulable);
  }

  taint(key: string): Promise<void> {
    return this.administer((spec) => (spec.taints = [...(spec.taints ?? []), { key, effect: 'NoSchedule' }]));
  }

  private async administer(edit: (spec: NonNullable<Node['spec']>) => unknown): Promise<void> {
    await this.parties.admin.update(nodes, this.name, (node) => edit((node.spec ??= {})));
  }

  private request(desiredDrain: string): Promise<number> {
    this.parties.daemon.release(this.name);
    return this.parties.daemon.annotate(this.name, {
      state: 'Working',
      desiredDrain,
    });
  }
}
