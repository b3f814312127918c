import { randomBytes } from 'node:crypto';
import type { KubeClient } from '../kube/client.js';
import { budgets, machineConfigs, machines, machineSets, nodes, pods, pools } from '../kube/kinds.js';
import { machineAnnotation, machineNamespace } from '../kube/names.js';
import { keyOf, type MachineSet } from '../kube/objects.js';
import { configObject, fileSpec, poolObject } from '../scenario/baseline.js';
import type { Instruments } from '../scenario/instruments.js';
import { PoolView } from '../scenario/pool-view.js';
import { awaitsAcknowledgement, isDone, poolShortfall } from '../verdicts/pools.js';
import { type Journal, liveNamespace } from './journal.js';
import { clonedMachineSet } from './own-machine-set.js';
import { refusalAnnotation } from './refusals.js';
import { isTrue } from './survey.js';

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
export class OwnPool extends PoolView {
  private readonly admin: KubeClient;
  private readonly setKey: string;

  constructor(
    instruments: Instruments,
    private readonly setup: OwnPoolSetup,
  ) {
    super(instruments, ownPoolName(setup.journal.run));
    this.admin = instruments.as('admin');
    this.setKey = `${machineNamespace}/${this.name}`;
    instruments.recorder.on(pods, () => instruments.waits.wake());
  }

  get nodes(): { name: string }[] {
    return this.members.map(([name]) => ({ name }));
  }

  /** Makes the pool and the set if they are not there yet, and waits until the cloud has brought or taken the nodes. */
  async scale(replicas: number): Promise<void> {
    const { journal, source } = this.setup;
    if (source && !this.facts) {
      await journal.create(this.admin, pools, poolObject(this.name));
      await this.untilRendered();
      await journal.create(this.admin, machineSets, clonedMachineSet(source, this.name));
    }
    await this.admin.patch(machineSets, this.setKey, { spec: { replicas } });
    await this.instruments.waits.forHarness(
      `${replicas} machines of its own`,
      () => this.members.length === replicas || `${this.members.length} nodes`,
    );
  }

  /** What an earlier scenario left undone must not be blamed on the target again, so this one stops then. */
  async prepare(): Promise<{ name: string }[]> {
    const { waits, recorder } = this.instruments;
    await this.scale(ownNodeCount);
    await this.admin.update(pools, this.name, ({ spec }) => Object.assign(spec, { maxUnavailable: 1, paused: false }));
    for (const { name } of this.nodes)
      await this.admin.update(nodes, name, ({ metadata }) => delete metadata.annotations?.[refusalAnnotation]);
    for (const [name, node] of this.members)
      if (isDone(node) && !awaitsAcknowledgement(node)) await this.setCordon(name, false);
    await waits.allow(() => !poolShortfall(recorder, this.name), 'progress');
    const shortfall = poolShortfall(recorder, this.name);
    if (shortfall) this.instruments.stop(`the pool was not at rest to begin with: ${shortfall.reason}`);
    this.instruments.stopped.throwIfAborted();
    return this.nodes;
  }

  async remove(node: string): Promise<void> {
    const [key] = this.instruments.recorder.all('Machine').find(([, machine]) => machine.node === node) ?? [];
    if (key)
      await this.admin.patch(machines, key, { metadata: { annotations: { [machineAnnotation.delete]: 'true' } } });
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

  async changeConfig(): Promise<void> {
    const before = this.facts?.target;
    const name = `99-${this.name}-${uniqueSuffix()}`;
    await this.setup.journal.create(
      this.admin,
      machineConfigs,
      configObject(name, this.name, fileSpec(`/etc/nlc/${name}`, name)),
    );
    await this.until('a new rendered config', () => this.facts?.target !== before);
  }

  /** A real pod on each node. Returns the label that they share. */
  async addPods(): Promise<Record<string, string>> {
    const { recorder, waits } = this.instruments;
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
      await this.setup.journal.create(this.admin, pods, { metadata, spec });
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
    const { recorder, waits } = this.instruments;
    const metadata = { name: `${this.name}-${uniqueSuffix()}`, namespace: liveNamespace };
    const key = keyOf({ metadata });
    await this.setup.journal.create(this.admin, budgets, {
      metadata,
      spec: { minAvailable: this.members.length, selector: { matchLabels } },
    });
    await waits.forHarness(
      'the budget to take effect',
      () => recorder.get('PodDisruptionBudget', key)?.disruptionsAllowed === 0 || 'not yet',
    );
    const stopHindering = waits.hinder('a budget protects its pods');
    return async () => {
      await this.admin.delete(budgets, key);
      stopHindering();
    };
  }

  /** Waits until a node has made such a request, and returns that node. */
  async untilAsked(verb: 'drain' | 'uncordon', among = this.nodes): Promise<string | undefined> {
    const asker = (): string | undefined =>
      among.find(
        ({ name }) => this.instruments.recorder.get('Node', name)?.desiredDrain === `${verb}-${this.facts?.target}`,
      )?.name;
    await this.until(`a node that asks for its ${verb}`, () => asker() !== undefined);
    return asker();
  }
}
