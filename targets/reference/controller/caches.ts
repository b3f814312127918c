import type { Node } from '../../../helpers/kube/objects.js';
import type { ControllerConfig, MachineConfig, Pool } from '../../../helpers/openshift/objects.js';

export interface Caches {
  nodes: ReadonlyMap<string, Node>;
  pools: ReadonlyMap<string, Pool>;
  machineConfigs: ReadonlyMap<string, MachineConfig>;
  controllerConfigs: ReadonlyMap<string, ControllerConfig>;
}
