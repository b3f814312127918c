import type { FaultContext } from '../../faults/fault.js';
import { Gates } from '../../faults/gates.js';
import { hasStatus, type KubeClient } from '../../kube/client.js';
import { budgets, nodes, objectPath, pods } from '../../kube/kinds.js';
import { type Address, keyOf, type Node } from '../../kube/objects.js';
import { machines } from '../../openshift/kinds.js';
import { machineAnnotation, machineClusterLabel, machineFinalizer } from '../../openshift/names.js';
import type { Machine } from '../../openshift/objects.js';
import type { ActorContext, Unrecorded } from '../context.js';
import { reconciler } from '../reconciler.js';

const refusalPauseMs = 500;

const noCloud = {
  phase: 'Failed',
  errorReason: 'InvalidConfiguration',
  errorMessage: 'the cloud has no such instances to give',
};

/** `New` is a Machine that has no phase yet. */
export type Phase = 'New' | 'Provisioning' | 'Provisioned' | 'Running' | 'Deleting';

/** What a cloud does for one kind of Machine. */
export interface Cloud {
  /** Creates the instance, and returns the addresses that the Machine shows before it has a Node. */
  create?(machine: Machine): Promise<Address[]> | Address[];
  /** Boots the instance. Its Node must register, now or later, with the Machine's provider id. */
  boot(machine: Machine): Promise<void>;
  destroy?(machine: Machine): Promise<void> | void;
}

const isValid = ({ metadata, spec }: Machine): boolean =>
  Boolean(metadata.labels?.[machineClusterLabel] && spec.providerSpec?.value);

/** Takes each Machine through its phases, links it to its Node, and takes it apart in the real order. */
export class MachineController {
  /** Its points are `PHASE MACHINE`. A Machine that is held stays in that phase. */
  readonly phases: Gates;
  private readonly client: KubeClient;
  private readonly booted = new Set<string>();
  private readonly destroyed = new Set<string>();
  private readonly wake: (key: string) => void;

  constructor(
    private readonly context: ActorContext & FaultContext & Unrecorded,
    private readonly cloudOf: (machine: Machine) => Cloud | undefined,
  ) {
    this.client = context.as('machine-api');
    this.phases = new Gates(context);
    this.wake = reconciler(context, (key) =>
      this.step(key).catch((error: unknown) => {
        // An admission policy may refuse the cordon, and no event tells when it has stopped.
        if (!hasStatus(error, 403)) throw error;
        setTimeout(() => this.wake(key), refusalPauseMs).unref();
      }),
    );
    context.recorder.on(machines, (machine) => this.wake(keyOf(machine)));
    const wakeAll = (): void => [...context.recorder.objects(machines).keys()].forEach(this.wake);
    context.recorder.on(nodes, wakeAll);
    context.recorder.on(pods, wakeAll);
    context.recorder.on(budgets, wakeAll);
  }

  private async step(key: string): Promise<unknown> {
    const machine = this.context.recorder.objects(machines).get(key);
    if (!machine || !isValid(machine)) return;
    const { name, finalizers = [], deletionTimestamp } = machine.metadata;
    const phase = machine.status?.phase ?? 'New';
    if (!finalizers.includes(machineFinalizer)) {
      return (
        deletionTimestamp ??
        this.client.patch(machines, key, { metadata: { finalizers: [...finalizers, machineFinalizer] } })
      );
    }
    if (deletionTimestamp && phase !== 'Deleting') return this.report(machine, { phase: 'Deleting' });
    // It does not wait here, since a held Machine must still notice its deletion.
    const hold = this.phases.holding(`${phase} ${name}`);
    if (hold) return void hold.ended.then(() => this.wake(key));

    const cloud = this.cloudOf(machine);
    if (phase === 'Deleting') return this.takeApart(machine, cloud);
    if (phase === 'New') return this.report(machine, { phase: 'Provisioning' });
    if (phase === 'Provisioning' && !cloud) return this.report(machine, noCloud);
    if (phase === 'Provisioning') {
      const addresses = await cloud?.create?.(machine);
      await this.client.patch(machines, key, { spec: { providerID: `fake:///${name}` } });
      return this.report(machine, { phase: 'Provisioned', addresses });
    }
    if (phase !== 'Provisioned') return;
    if (!this.booted.has(key)) {
      this.booted.add(key);
      await cloud?.boot(machine);
    }
    return this.link(machine);
  }

  private nodeOf({ spec, status }: Machine): Node | undefined {
    const all = [...this.context.recorder.objects(nodes).values()];
    const internal = (addresses: Address[] = []): string | undefined =>
      addresses.find(({ type }) => type === 'InternalIP')?.address;
    const address = internal(status?.addresses);
    return (
      all.find((node) => spec.providerID && node.spec?.providerID === spec.providerID) ??
      all.find((node) => address && internal(node.status?.addresses) === address)
    );
  }

  private async link(machine: Machine): Promise<void> {
    const node = this.nodeOf(machine);
    if (!node) return;
    const { metadata: wanted, taints = [] } = machine.spec;
    const { metadata, status } = await this.client.update(nodes, node.metadata.name, (edited) => {
      edited.metadata.labels = { ...edited.metadata.labels, ...wanted?.labels };
      edited.metadata.annotations = {
        ...edited.metadata.annotations,
        ...wanted?.annotations,
        [machineAnnotation.machine]: keyOf(machine),
      };
      const missing = taints.filter(({ key }) => !edited.spec?.taints?.some((taint) => taint.key === key));
      if (missing.length > 0) edited.spec = { ...edited.spec, taints: [...(edited.spec?.taints ?? []), ...missing] };
    });
    await this.report(machine, {
      phase: 'Running',
      // On kind a fake Node shows its address as an external one.
      addresses: status?.addresses?.map(({ address }) => ({ type: 'InternalIP', address })),
      nodeRef: { kind: 'Node', name: metadata.name, uid: metadata.uid },
    });
  }

  private async takeApart(machine: Machine, cloud: Cloud | undefined): Promise<unknown> {
    const key = keyOf(machine);
    const { preDrain = [], preTerminate = [] } = machine.spec.lifecycleHooks ?? {};
    const node = machine.status?.nodeRef?.name;
    const drained = machine.status?.conditions?.some(({ type, status }) => type === 'Drained' && status === 'True');
    if (node && !drained && machine.metadata.annotations?.[machineAnnotation.excludeDraining] === undefined) {
      if (!(await this.clearOf(machine, 'Drainable', preDrain)) || !(await this.drain(node))) return;
      return this.setCondition(machine, 'Drained', true);
    }
    if (!(await this.clearOf(machine, 'Terminable', preTerminate))) return;
    if (!this.destroyed.has(key)) {
      this.destroyed.add(key);
      await cloud?.destroy?.(machine);
    }
    const registered = this.nodeOf(machine)?.metadata.name;
    if (registered) await this.client.delete(nodes, registered);
    const finalizers = machine.metadata.finalizers?.filter((finalizer) => finalizer !== machineFinalizer);
    return this.context.client.patch(machines, key, { metadata: { finalizers } });
  }

  private async clearOf(machine: Machine, condition: string, hooks: unknown[]): Promise<boolean> {
    const stated = machine.status?.conditions?.some(({ type }) => type === condition);
    if (hooks.length > 0 || stated) await this.setCondition(machine, condition, hooks.length === 0);
    return hooks.length === 0;
  }

  /** Says whether the node is empty. */
  private async drain(name: string): Promise<boolean> {
    const { recorder } = this.context;
    if (!recorder.get('Node', name)) return true;
    await this.client.update(nodes, name, (node) => (node.spec = { ...node.spec, unschedulable: true }));
    const left = recorder.all('Pod').filter(([, pod]) => pod.node === name && pod.type === 'workload');
    for (const [key] of left.filter(([, pod]) => !pod.terminating)) {
      const [namespace, pod] = key.split('/');
      const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: pod, namespace } };
      await this.client.send('POST', `${objectPath(pods, key)}/eviction`, eviction).catch((error: unknown) => {
        if (!hasStatus(error, 404, 429)) throw error;
      });
    }
    return left.length === 0;
  }

  private setCondition(machine: Machine, type: string, holds: boolean): Promise<unknown> {
    const status = holds ? 'True' : 'False';
    const edit = (edited: Machine): void => {
      const conditions = edited.status?.conditions ?? [];
      if (conditions.some((condition) => condition.type === type && condition.status === status)) return;
      const others = conditions.filter((condition) => condition.type !== type);
      edited.status = {
        ...edited.status,
        conditions: [...others, { type, status, lastTransitionTime: new Date().toISOString() }],
      };
    };
    return this.client.update(machines, keyOf(machine), edit, 'status');
  }

  private report(machine: Machine, status: Machine['status']): Promise<unknown> {
    return this.client.patch(machines, keyOf(machine), { status }, 'status');
  }
}
