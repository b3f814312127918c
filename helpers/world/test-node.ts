import type { RequestMatch } from '../faults/rules.js';
import type { NodeFacts, PodFacts } from '../history/facts.js';
import { ignoreNotFound, type KubeClient } from '../kube/client.js';
import { type Kind, nodes } from '../kube/kinds.js';
import type { Node } from '../kube/objects.js';
import { reasonShortfall } from '../openshift/counts.js';
import { nodeRoleLabel } from '../openshift/names.js';
import { awaitsAcknowledgement } from '../openshift/pools.js';
import type { Actors } from './actors.js';
import { acknowledgementOf } from './faults.js';
import type { PodTraits, TestPod } from './pods.js';

/** A node, with what its daemon, its kubelet and an administrator can do to it. */
export class TestNode {
  constructor(
    protected readonly actors: Actors,
    readonly name: string,
  ) {}

  get facts(): NodeFacts | undefined {
    return this.actors.harness.recorder.get('Node', this.name);
  }

  get acknowledged(): boolean {
    return !this.facts || !awaitsAcknowledgement(this.facts);
  }

  /** The write with which the target next acknowledges a request. */
  get acknowledgement(): RequestMatch {
    return acknowledgementOf({ name: this.name });
  }

  /** The target has let it begin an update. */
  get targeted(): boolean {
    return this.facts !== undefined && this.facts.desiredConfig !== this.facts.currentConfig;
  }

  get updating(): boolean {
    return this.targeted || !this.acknowledged;
  }

  /** A request is a write to the Node itself, so a target whose watch on nodes is behind does not see it. */
  get carriesRequest(): boolean {
    return true;
  }

  /** A third party puts its finalizer on the object that carries the request. Returns the function that removes it. */
  async addForeignFinalizer(): Promise<() => Promise<unknown>> {
    const finalizer = 'nlc.invalid/foreign';
    const edit = (client: KubeClient, change: (finalizers: string[]) => string[]): Promise<unknown> =>
      client
        .update(...this.carrier, ({ metadata }) => (metadata.finalizers = change(metadata.finalizers ?? [])))
        .catch(ignoreNotFound);
    await edit(this.actors.admin, (all) => [...all, finalizer]);
    // Unrecorded, since the reply to a write that ends an object has the version of the write before it.
    return () => edit(this.actors.harness.client, (all) => all.filter((one) => one !== finalizer));
  }

  addPod(type: PodFacts['type'] = 'workload', traits?: PodTraits): Promise<TestPod> {
    return this.actors.workloads.addPod(this.name, type, traits);
  }

  /** From here the scenario speaks for the node's daemon, until it waits for the pool. Returns the request's version. */
  requestDrain(config = this.facts?.currentConfig): Promise<number> {
    return this.request(`drain-${config}`);
  }

  /** Its daemon does nothing until the scenario waits for the pool. Unlike a hold, this excuses the target from nothing. */
  stopDaemon(): void {
    this.actors.daemon.release(this.name);
  }

  requestUncordon(): Promise<number> {
    return this.request(`uncordon-${this.facts?.currentConfig}`);
  }

  untilAcknowledged(): Promise<boolean> {
    const goal = `the acknowledgement of ${this.facts?.desiredDrain} on ${this.name}`;
    return this.actors.harness.waits.until(goal, () => this.acknowledged || this.drainProgress);
  }

  untilCordoned(): Promise<boolean> {
    return this.actors.harness.waits.until(
      `the cordon of ${this.name}`,
      () => this.facts?.unschedulable === true || 'schedulable',
    );
  }

  untilDone(): Promise<boolean> {
    return this.actors.harness.waits.until(
      `${this.name} to report Done`,
      () => this.facts?.state === 'Done' || (this.facts?.state ?? 'no state'),
    );
  }

  async removeRole(role: string): Promise<void> {
    await this.actors.admin.update(nodes, this.name, ({ metadata }) => delete metadata.labels?.[nodeRoleLabel(role)]);
  }

  reportDegraded(reason = 'the scenario says so', state: 'Degraded' | 'Unreconcilable' = 'Degraded'): Promise<void> {
    return this.actors.daemon.reportHealth(this.name, state, reason);
  }

  reportRepaired(): Promise<void> {
    return this.actors.daemon.reportHealth(this.name, 'Done', '');
  }

  /** Waits until the pool's conditions quote the reason that the node gives. */
  untilReasonShows(): Promise<boolean> {
    const { waits, recorder } = this.actors.harness;
    return waits.until(`the reason of ${this.name} in its pool`, () => reasonShortfall(recorder)?.reason ?? true);
  }

  setReady(ready: boolean): Promise<void> {
    return this.actors.kubelet.report(this.name, ready);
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

  protected get carrier(): [Kind, string] {
    return [nodes, this.name];
  }

  protected get drainProgress(): string {
    const pods = this.actors.harness.recorder
      .all('Pod')
      .filter(([, pod]) => pod.node === this.name && !pod.terminating);
    return `${this.facts?.unschedulable ? 'cordoned' : 'schedulable'}, running pods: ${pods.length}`;
  }

  private async administer(edit: (spec: NonNullable<Node['spec']>) => unknown): Promise<void> {
    await this.actors.admin.update(nodes, this.name, (node) => edit((node.spec ??= {})));
  }

  private request(desiredDrain: string): Promise<number> {
    this.actors.daemon.release(this.name);
    return this.actors.daemon.annotate(this.name, {
      state: 'Working',
      desiredDrain,
    });
  }
}
