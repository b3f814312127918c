import { runBudgetController } from '../actors/budget-controller.js';
import { DialectAgent } from '../actors/dialect-agent.js';
import { HostlessDaemon } from '../actors/hostless-daemon.js';
import { Kubelet } from '../actors/kubelet.js';
import { type Cloud, MachineController } from '../actors/machine-api/machine-controller.js';
import { runMachineSetController } from '../actors/machine-api/machine-set-controller.js';
import { runNetworkOperator } from '../actors/network-operator.js';
import type { Harness } from '../harness/harness.js';
import type { KubeClient } from '../kube/client.js';
import { Pods } from './pods.js';

/** Everyone in the cluster but the target. */
export class Actors {
  readonly admin: KubeClient;
  readonly kubelet: Kubelet;
  readonly daemon: HostlessDaemon;
  /** It takes the daemon's place when the target has a dialect. */
  readonly agent: DialectAgent | undefined;
  /** A wait for a pool's first rendered config has expired. */
  rendersNothing = false;
  readonly workloads: Pods;
  readonly machines: MachineController;
  /** By the name that a Machine's providerSpec gives. */
  readonly clouds = new Map<string, Cloud>();

  constructor(readonly harness: Harness) {
    this.admin = harness.as('admin');
    this.kubelet = new Kubelet(harness);
    this.daemon = new HostlessDaemon(harness, this.kubelet);
    this.agent = harness.env.dialect && new DialectAgent(harness, this.kubelet, harness.env.dialect);
    this.workloads = new Pods(harness, this.admin, this.kubelet);
    this.machines = new MachineController(harness, ({ spec }) =>
      this.clouds.get(spec.providerSpec?.value?.cloud ?? ''),
    );
    runMachineSetController(harness);
    if (!harness.env.cluster.hasControllers) runBudgetController(harness);
    runNetworkOperator(harness);
  }
}
