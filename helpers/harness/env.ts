// What a scenario needs from a cluster and from a target, without knowing which ones they are.
import type { Dialect } from '../dialect/dialect.js';
import type { FloodLimits } from '../faults/flood-guard.js';
import type { Header, Role, Timing } from '../history/events.js';
import type { OwnFacts } from '../history/own-facts.js';
import type { AnyObject } from '../kube/objects.js';
import type { SandboxOptions } from '../sandbox/sandbox.js';
import type { Certificate } from '../system/certificate.js';
import type { Launch } from '../system/process-group.js';
import type { Scratch } from '../system/scratch.js';
import type { HostNeeds, WindowsAnswer } from './host-needs.js';
import type { RoleRuntime, RuntimeContext } from './role-runtime.js';
import type { Shipment } from './shipped/shipment.js';

/** What a scenario may ask of a cluster. Where one is lacking, the scenario's requirements are skipped. */
export const needs = ['api-faults', 'fake-hosts', 'controller-manager'] as const;
export type Need = (typeof needs)[number];

export interface ClusterAccess {
  kind: string;
  version: string;
  /** A controller manager and a scheduler run, so the actors leave their work to them. */
  hasControllers?: boolean;
  /** Those of DaemonSets and Deployments are off, so the actors do their work after all. */
  lacksWorkloadControllers?: boolean;
  /** Runs a program beside an API server that cannot reach this machine's loopback. */
  besideApiServer?: string[];
  /** The text of an administrator's kubeconfig. */
  kubeconfig: string;
}

export interface LaunchContext {
  /** The text of the kubeconfig that leads through the proxy. */
  kubeconfig: string;
  /** An empty folder that lasts across restarts. */
  folder: string;
  /** What its host adds to the target file's variables. */
  variables?: Record<string, string>;
}

export interface Lock {
  apiVersion: string;
  kind: string;
  key: string;
}

/** One role of an implementation, ready to be started. */
export interface RoleLaunch extends Shipment {
  playedBy: 'target' | 'reference';
  command: string[];
  timing: Timing;
  /** Its `progress` under API faults. */
  recoveryMs: number;
  /** The role has a `progress` of its own, which then holds whenever the role is judged. */
  setsProgress: boolean;
  /** Created before it starts. */
  objects: AnyObject[];
  /** Deleted after it dies, so that its successor need not wait for them to expire. */
  locks: Lock[];
  reportedVersion?: string;
  sandbox?: SandboxOptions;
  /** By absolute path, for its sandbox or its host. */
  rootFiles: Record<string, string>;
  host: HostNeeds;
  /** `version` is what a node that this operator has configured carries. */
  windows: { version: string; commands: WindowsAnswer[] };
  /** Values that must reach no log or report. */
  secrets: string[];
  /** Takes the place of a process or a sandbox, for a role that the user starts. */
  runtime?(context: RuntimeContext): RoleRuntime;
  /** The credential of such a role, which is the same in every scenario. */
  token?: string;
  prepare(context: LaunchContext): Promise<Launch>;
}

export type RoleSet = Partial<Record<Role, RoleLaunch>>;

/** Where one scenario runs, and with whom. */
export interface ScenarioEnv extends FloodLimits, Pick<Header, 'clockRate' | 'failedFaster'> {
  cluster: ClusterAccess;
  roles: RoleSet;
  scratch: Scratch;
  certificate: Certificate;
  /** Where the history and the logs go. */
  folder: string;
  seed: number;
  nodes: number;
  /** What the suites have declared. */
  facts?: readonly OwnFacts[];
  /** Hears of each line that goes into the log `NAME.log`. */
  onLog?(name: string, line: string): void;
  /** Absent when the target speaks OpenShift's protocol. */
  dialect?: Dialect;
}
