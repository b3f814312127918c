// What a target file says about the hosts that its roles work on.
import type { Labels } from '../kube/objects.js';

export type HostKind = 'rhcos' | 'rhel';

/** A target file's own answer to a command. It is tried before the built-in ones. */
export interface CannedAnswer {
  /** A name on PATH, or an absolute path on the host. */
  program: string;
  /** A regular expression over the arguments, joined by spaces. */
  args?: string;
  stdout?: string;
  stderr?: string;
  exitCode?: number;
  effect: 'read' | 'change' | 'reboot';
  /** It has that effect the first time on a host, and is a read from then on. */
  once?: boolean;
}

/** What a daemon needs of its hosts. */
export interface HostNeeds {
  /** The first is used where a scenario names none. */
  kinds: HostKind[];
  commands: CannedAnswer[];
  /** Paths where the daemon keeps its own state. Writing there is no change of the host. */
  ownState: string[];
  /** Units that the OS must have beyond the usual ones. */
  units?: string[];
}

/** A target file's answer to a command on a Windows host, and what the command does to the host's Node. */
export interface WindowsAnswer {
  /** A regular expression, matched anywhere in the command. */
  match: string;
  stdout?: string;
  exitCode?: number;
  registersNode?: boolean;
  labels?: Labels;
  annotations?: Labels;
  /** From now on, the annotation `from` is copied to `to` whenever it is present. */
  copies?: { from: string; to: string };
}
