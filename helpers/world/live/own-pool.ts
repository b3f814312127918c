import { randomBytes } from 'node:crypto';
import { type Journal, liveNamespace } from '../../harness/live/journal.js';
import type { Recording } from '../../harness/recording.js';
import { budgets, nodes, pods } from '../../kube/kinds.js';
import { isTrue, keyOf } from '../../kube/objects.js';
import { machineSets, pools } from '../../openshift/kinds.js';
import { machineNamespace } from '../../openshift/names.js';
import type { MachineSet } from '../../openshift/objects.js';
import { awaitsAcknowledgement, isDone, poolShortfall } from '../../openshift/pools.js';
import { poolObject } from '../baseline.js';
import { addBlockingBudget, type Create, markForRemoval } from '../chores.js';
import { Pool } from '../pool.js';
import { clonedMachineSet } from './own-machine-set.js';
import { refusalAnnotation } from './refusals.js';

export interface OwnPoolSetup {
  journal: Journal;
  /** The MachineSet to clone. A run that only rotates the key needs none. */
  source: MachineSet | undefined;
  podImage: string;
}

export const ownNodeCount = 3;
export const ownPoolName = (run: string): string => `nlc-${run}`;

const securityContext = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const uniqueSuffix = (): string => randomBytes(3).toString('hex');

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
    const { source } = this.setup;
    if (source && !this.facts) {
      await this.create(pools, poolObject(this.name));
      await this.untilRendered();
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
    await waits.allow(() => !poolShortfall(recorder, this.name), 'progress');
    const shortfall = poolShortfall(recorder, this.name);
    if (shortfall) this.recording.stop(`the pool was not at rest to begin with: ${shortfall.reason}`);
    this.recording.stopped.throwIfAborted();
    return this.nodes;
  }

  async remove(node: string): Promise<void> {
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
    const labels = { app: `${this.name}-${uniqueSuffix()}` };
    const containers = [{ name: 'main', image: this.setup.podImage, command: ['sleep', 'infinity'], securityContext }];
    const keys: string[] = [];
    for (const [index, { name: nodeName }] of this.nodes.entries()) {
      const metadata = { name: `${labels.app}-${index}`, namespace: liveNamespace, labels };
      const spec = {
        nodeName,
        containers,
        tolerations: [{ operator: 'Exists' }],
        terminationGracePeriodSeconds: 5,
        automountServiceAccountToken: false,
      };
      await this.create(pods, { metadata, spec });
      keys.push(keyOf({ metadata }));
    }
    await waits.forHarness(
      'its pods to be ready',
      () => keys.every((key) => isTrue(recorder.objects(pods).get(key), 'Ready')) || 'not yet',
    );
    return labels;
  }

  /** A budget that allows no eviction of these pods. Returns the function that frees it. */
  async protect(matchLabels: Record<string, string>): Promise<() => Promise<void>> {
    const metadata = { name: `${this.name}-${uniqueSuffix()}`, namespace: liveNamespace };
    const spec = { minAvailable: this.members.length, selector: { matchLabels } };
    await addBlockingBudget(this.recording, this.create, { metadata, spec });
    const stopHindering = this.recording.waits.hinder('a budget protects its pods');
    return async () => {
      await this.admin.delete(budgets, keyOf({ metadata }));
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
    return `99-${this.name}-${uniqueSuffix()}`;
  }
}
