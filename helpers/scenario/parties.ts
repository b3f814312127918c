import { runBudgetController } from '../actors/budget-controller.js';
import { HostlessDaemon } from '../actors/hostless-daemon.js';
import { Kubelet } from '../actors/kubelet.js';
import { type Cloud, MachineController } from '../actors/machine-api/machine-controller.js';
import { runMachineSetController } from '../actors/machine-api/machine-set-controller.js';
import { runNetworkOperator } from '../actors/network-operator.js';
import type { KubeClient } from '../kube/client.js';
import type { Rig } from './rig.js';
import { Workloads } from './workloads.js';

/** Everyone in the cluster but the target. */
export class Parties {
  readonly admin: KubeClient;
  readonly kubelet: Kubelet;
  readonly daemon: HostlessDaemon;
  readonly workloads: Workloads;
  readonly machines: MachineController;
  /** By the name that a Machine's providerSpec gives. */
  readonly clouds = new Map<string, Cloud>();

  constructor(readonly rig: Rig) {
    this.admin = rig.as('admin');
    this.kubelet = new Kubelet(rig);
    this.daemon = new HostlessDaemon(rig, this.kubelet);
    this.workloads = new Workloads(rig, this.admin, this.kubelet);
    this.machines = new MachineController(rig, ({ spec }) => this.clouds.get(spec.providerSpec?.value?.cloud ?? ''));
    runMachineSetController(rig);
    if (!rig.stage.cluster.hasControllers) runBudgetController(rig);
    runNetworkOperator(rig);
  }
}
