import type { Journal } from '../../harness/live/journal.js';
import type { Recording } from '../../harness/recording.js';
import { budgets, nodes, pods } from '../../kube/kinds.js';
import { isTrue, keyOf } from '../../kube/objects.js';
import { machines, machineSets, pools } from '../../openshift/kinds.js';
import { machineAnnotation, machineNamespace } from '../../openshift/names.js';
import type { MachineSet } from '../../openshift/objects.js';
import { awaitsAcknowledgement, isDone, poolShortfall } from '../../openshift/pools.js';
import { messageOf } from '../../system/setup-error.js';
import { poolObject } from '../baseline.js';
import { addBlockingBudget, type Create, markForRemoval } from '../chores.js';
import { Pool } from '../pool.js';
import { clonedMachineSet } from './own-machine-set.js';
import { ownBudget, ownPod, refusalAnnotation, uniqueName } from './own-objects.js';

export interface OwnPoolSetup {
  journal: Journal;
  /** The MachineSet to clone. A run that only rotates the key needs none. */
  source: MachineSet | undefined;
  podImage: string;
  /** The pool cannot be had, so no later scenario could be played either. */
  giveUp?(reason: string): void;
}

export const ownNodeCount = 3;
export const ownPoolName = (run: string): string => `nlc-${run}`;

/** The pool and the machines that a live run makes for itself. It changes no other node. */
export class OwnPool extends Pool {
  protected readonly create: Create = (kind, object) => this.setup.journal.create(this.admin, kind, object);
  private readonly setKey: string;

  constructor(
    recording: Recording,
    private readonly setup: OwnPoolSetup,
  ) {
    super(recording, ownPoolName(setup.journal.run));
    this.setKey = `${machineNamespace}/${this.name}`;
    recording.recorder.on(pods, () => recording.waits.wake());
  }

  get nodes(): { name: string }[] {
    return this.members.map(([name]) => ({ name }));
  }

  /** Makes the pool and the set if they are not there yet, and waits until the cloud has brought or taken the nodes. */
  async scale(replicas: number): Promise<void> {
    const { stopped } = this.recording;
    stopped.throwIfAborted();
    await this.bring(replicas).catch((error: unknown) => {
      if (!stopped.aborted) this.setup.giveUp?.(messageOf(error));
      throw error;
    });
  }

  private async bring(replicas: number): Promise<void> {
    const { source } = this.setup;
    if (source && !this.facts) {
      await this.create(pools, poolObject(this.name));
      if (!(await this.untilRendered()))
        throw new Error(`pool ${this.name} got no rendered config, so no machine was added`);
      await this.create(machineSets, clonedMachineSet(source, this.name));
    }
    await this.admin.patch(machineSets, this.setKey, { spec: { replicas } });
    await this.recording.waits.forHarness(
      `${replicas} machines of its own`,
      () => this.members.length === replicas || `${this.members.length} nodes`,
    );
  }

  /** What an earlier scenario left undone must not be blamed on the target again, so this one stops then. */
  async prepare(): Promise<{ name: string }[]> {
    const { waits, recorder } = this.recording;
    await this.scale(ownNodeCount);
    await this.admin.update(pools, this.name, ({ spec }) => Object.assign(spec, { maxUnavailable: 1, paused: false }));
    for (const { name } of this.nodes)
      await this.admin.update(nodes, name, ({ metadata }) => delete metadata.annotations?.[refusalAnnotation]);
    for (const [name, node] of this.members)
      if (isDone(node) && !awaitsAcknowledgement(node)) await this.setCordon(name, false);
    // New nodes move to the pool's config one by one, and `progress` is the time for one step of that.
    const lacking = (): string | undefined => poolShortfall(recorder, this.name)?.reason;
    const seen = new Set<string>();
    for (let state = lacking(); state !== undefined && !seen.has(state); state = lacking()) {
      seen.add(state);
      await waits.allow(() => !seen.has(lacking() ?? ''), 'progress');
    }
    const shortfall = poolShortfall(recorder, this.name);
    if (shortfall) this.recording.stop(`the pool was not at rest to begin with: ${shortfall.reason}`);
    this.recording.stopped.throwIfAborted();
    return this.nodes;
  }

  /** With `undrained`, the Machine API does not wait for the node's pods to leave. */
  async remove(node: string, { undrained = false } = {}): Promise<void> {
    const [machine] = this.recording.recorder.all('Machine').find(([, facts]) => facts.node === node) ?? [];
    if (machine && undrained)
      await this.admin.patch(machines, machine, {
        metadata: { annotations: { [machineAnnotation.excludeDraining]: '' } },
      });
    await markForRemoval(this.recording, node);
    await this.scale(this.members.length - 1);
  }

  async setCordon(node: string, cordoned: boolean): Promise<void> {
    await this.admin.update(nodes, node, ({ spec = {} }) =>
      cordoned ? (spec.unschedulable = true) : delete spec.unschedulable,
    );
  }

  async configure(spec: { maxUnavailable?: number; paused?: boolean }): Promise<void> {
    await this.admin.patch(pools, this.name, { spec });
    await this.until('a status that knows of the change', () => this.observed);
  }

  /** A real pod on each node. Returns the label that they share. */
  async addPods(): Promise<Record<string, string>> {
    const { recorder, waits } = this.recording;
    const labels = { app: uniqueName(this.name) };
    const own = this.nodes.map(({ name }, index) =>
      ownPod(`${labels.app}-${index}`, labels, name, this.setup.podImage),
    );
    for (const pod of own) await this.create(pods, pod);
    const keys = own.map(keyOf);
    await waits.forHarness(
      'its pods to be ready',
      () => keys.every((key) => isTrue(recorder.objects(pods).get(key), 'Ready')) || 'not yet',
    );
    return labels;
  }

  /** A budget that allows no eviction of these pods. Returns the function that frees it. */
  async protect(matchLabels: Record<string, string>): Promise<() => Promise<void>> {
    const budget = ownBudget(uniqueName(this.name), matchLabels, this.members.length);
    await addBlockingBudget(this.recording, this.create, budget);
    const stopHindering = this.recording.waits.hinder('a budget protects its pods');
    return async () => {
      await this.admin.delete(budgets, keyOf(budget));
      stopHindering();
    };
  }

  /** Waits until a node has made such a request, and returns that node. */
  async untilAsked(verb: 'drain' | 'uncordon', among = this.nodes): Promise<string | undefined> {
    const asker = (): string | undefined =>
      among.find(
        ({ name }) => this.recording.recorder.get('Node', name)?.desiredDrain === `${verb}-${this.facts?.target}`,
      )?.name;
    await this.until(`a node that asks for its ${verb}`, () => asker() !== undefined);
    return asker();
  }

  protected newConfigName(): string {
    return uniqueName(`99-${this.name}`);
  }
}
