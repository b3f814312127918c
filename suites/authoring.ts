// The part of the entry point with which a suite is written. The proxy suite imports nothing else.
import * as kubernetesKinds from '../helpers/kube/kinds.js';
import * as openshiftKinds from '../helpers/openshift/kinds.js';

export type { Fault } from '../helpers/faults/fault.js';
export type { RequestMatch } from '../helpers/faults/rules.js';
export type { Need } from '../helpers/harness/env.js';
export type { HistoryEvent, Level, Role } from '../helpers/history/events.js';
export type { Facts, KindName, Snapshot } from '../helpers/history/facts.js';
export { type Change, type History, madeBy, type OwnChange } from '../helpers/history/history.js';
export { facts, type OwnFacts } from '../helpers/history/own-facts.js';
export type { KubeClient } from '../helpers/kube/client.js';
export type { Kind } from '../helpers/kube/kinds.js';
export type { KubeObject } from '../helpers/kube/objects.js';
export { isDegraded, isTargeting, poolOf, poolShortfall, rolloutShortfall } from '../helpers/openshift/pools.js';
export {
  deploymentShortfall,
  healthOf,
  healthShortfall,
  isPausedBehind,
  isSet,
  leftOnDaemons,
  losesField,
  missingInControllerConfig,
  missingOnDaemons,
  sameProxy,
} from '../helpers/openshift/proxy.js';
export { taintSpells } from '../helpers/openshift/taints.js';
export { afterHandOver } from '../helpers/verdicts/hand-over.js';
export { eventually, type Shortfall } from '../helpers/verdicts/liveness.js';
export {
  counted,
  fail,
  inconclusive,
  type Outcome,
  pass,
  type Requirement,
  requirement,
} from '../helpers/verdicts/requirement.js';
export { proxyUrl } from '../helpers/world/egress-proxy.js';
export { acknowledgementOf, cordonOf, evictionOf, uncordonOf, writeTo } from '../helpers/world/faults.js';
export type { LiveWorld } from '../helpers/world/live/world.js';
export { type Scenario, scenario, type ScenarioDefinition, type Suite } from '../helpers/world/scenario.js';
export { type Workload, workload } from '../helpers/world/workload.js';
export type { World } from '../helpers/world/world.js';
export { allOf, forEvery } from './guards.js';

const { budgets, configMaps, daemonSets, deployments, leases, namespaces, nodes, pods, secrets } = kubernetesKinds;
const { controllerConfigs, machineConfigs, machines, machineSets, pools, proxies } = openshiftKinds;

/** For the API client. */
export const kinds = {
  budgets,
  configMaps,
  controllerConfigs,
  daemonSets,
  deployments,
  leases,
  machineConfigs,
  machines,
  machineSets,
  namespaces,
  nodes,
  pods,
  pools,
  proxies,
  secrets,
};
