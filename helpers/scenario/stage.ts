// What a scenario needs from a cluster and from a target, without knowing which ones they are.
import type { Role, Timing } from '../history/events.js';
import type { CannedAnswer } from '../hosts/commands/programs.js';
import type { HostKind } from '../hosts/host-state.js';
import type { SandboxOptions } from '../hosts/sandbox.js';
import type { WindowsAnswer } from '../hosts/windows/shell.js';
import type { AnyObject } from '../kube/objects.js';
import type { Certificate } from '../system/certificate.js';
import type { Launch } from '../system/process-group.js';
import type { Scratch } from '../system/scratch.js';

export type Need = 'api-faults' | 'fake-hosts';

export interface ClusterAccess {
  kind: string;
  version: string;
  /** A controller manager and a scheduler run, so the actors leave their work to them. */
  hasControllers?: boolean;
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

/** What a daemon needs of its hosts. */
export interface HostNeeds {
  /** The first is used where a scenario names none. */
  kinds: HostKind[];
  commands: CannedAnswer[];
  /** Paths where the daemon keeps its own state. Writing there is no change of the host. */
  ownState: string[];
}

export interface Lock {
  apiVersion: string;
  kind: string;
  key: string;
}

/** One role of an implementation, ready to be started. */
export interface Player {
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
  prepare(context: LaunchContext): Promise<Launch>;
}

export type Cast = Partial<Record<Role, Player>>;

export interface Stage {
  cluster: ClusterAccess;
  cast: Cast;
  scratch: Scratch;
  certificate: Certificate;
  /** Where the history and the logs go. */
  folder: string;
  seed: number;
  nodes: number;
}
