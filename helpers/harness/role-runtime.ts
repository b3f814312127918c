// The seam between a role and the way in which it runs.
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { guestTools } from '../sandbox/image-root.js';
import type { Volume } from '../sandbox/mounts.js';
import { Dialer } from '../sandbox/ports.js';
import { RootFolder } from '../sandbox/root-folder.js';
import { type Bridges, bridgeTo, type Enclosure, sandboxed, type SandboxOptions } from '../sandbox/sandbox.js';
import { handOver } from '../sandbox/sandbox-user.js';
import { type Exit, type Launch, ProcessGroup } from '../system/process-group.js';
import type { Scratch } from '../system/scratch.js';
import type { Shipment } from './shipped/shipment.js';

/** What the place where a process runs adds to its launch. */
export interface Surroundings {
  /** Its fake host. */
  root?: RootFolder;
  /** The host's executors: their names, and their text for a given bash. */
  executors?: { names: string[]; script(bash: string): string };
  bridges?: Bridges;
  overlays?: Record<string, string>;
  variables?: Record<string, string>;
  volumes?: Volume[];
  hostname?: string;
}

export interface RunningRole {
  exited: Promise<Exit>;
  lastLines: string;
  /** Signals the program alone, not what it has started. */
  signalMain(signal: NodeJS.Signals): void;
  kill(): Promise<Exit>;
}

/** One way to run a role. Restarts, locks and the history are not its concern. */
export interface RoleRuntime {
  /** Called once. Turns the target file's command into what `start` will be given. */
  prepare(launch: Launch, surroundings: Surroundings): Launch;
  start(launch: Launch): RunningRole;
  /** Connects to a port of a role that has a network of its own. Undefined while nothing listens there. */
  dial?(port: number): Promise<Socket | undefined>;
}

export interface RuntimeContext {
  scratch: Scratch;
  /** Where the role reaches the API. */
  apiPort: number;
  /** A new folder that goes with the scenario. */
  folder(name: string): string;
}

/** The part of a role that decides how it runs. */
export interface RuntimeChoice extends Shipment {
  sandbox?: SandboxOptions;
  rootFiles: Record<string, string>;
  runtime?(context: RuntimeContext): RoleRuntime;
}

export function dialLoopback(port: number): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket: Socket = connect(port, '127.0.0.1', () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

function asProcess({ scratch }: RuntimeContext): RoleRuntime {
  return {
    // A daemon finds only its host's executors, never the machine's own systemctl.
    prepare: (launch, { root }) => (root ? { ...launch, env: { ...launch.env, PATH: root.seen('/usr/bin') } } : launch),
    start: (launch) => new ProcessGroup(scratch, launch),
  };
}

const executorFolder = '/.nlc/bin';

/** A root that is not a fake host. A daemon in one still finds its host's executors on its PATH. */
function ownRoot(context: RuntimeContext, choice: RuntimeChoice, { executors }: Surroundings): RootFolder {
  const folder = context.folder('sandbox');
  const root = new RootFolder(join(folder, 'root'), true, choice.image?.root);
  if (executors) {
    root.write('/.nlc/executor', executors.script(root.image ? guestTools().bash.join(' ') : '/usr/bin/bash'), 0o755);
    for (const name of executors.names) root.link(join(executorFolder, name), '/.nlc/executor');
  } else for (const [path, text] of Object.entries(choice.rootFiles)) root.write(path, text);
  handOver(folder);
  return root;
}

/** Where a daemon is no container, its fake host is its root. */
function enclosureOf(
  context: RuntimeContext,
  choice: RuntimeChoice,
  launch: Launch,
  around: Surroundings,
): Partial<Enclosure> & Pick<Enclosure, 'root'> {
  const { image, workload } = choice;
  if (!image && !workload) return { root: around.root ?? ownRoot(context, choice, around) };
  const { workingDir = image?.workingDir, securityContext } = workload?.container ?? {};
  return {
    root: ownRoot(context, choice, around),
    host: around.root,
    workingDir,
    searchPath: [...(around.executors ? [executorFolder] : []), launch.env.PATH ?? '/usr/bin'].join(':'),
    readOnlyRoot: securityContext?.readOnlyRootFilesystem,
  };
}

function inSandbox(context: RuntimeContext, choice: RuntimeChoice, options: SandboxOptions): RoleRuntime {
  const { scratch, apiPort } = context;
  const dialer = choice.serves?.length ? new Dialer() : undefined;
  let remount: (() => Launch) | undefined;
  return {
    prepare(launch, around) {
      const { overlays, volumes, hostname } = around;
      const bridges = { ...around.bridges, [apiPort]: bridgeTo(apiPort) };
      const enclosure = {
        ...options,
        overlays,
        volumes,
        hostname,
        bridges,
        dialer,
        ...enclosureOf(context, choice, launch, around),
      };
      // The paths of a host change while its daemon runs.
      if (enclosure.host) remount = () => sandboxed(launch, enclosure, scratch);
      return sandboxed(launch, enclosure, scratch);
    },
    start: (launch) => new ProcessGroup(scratch, { ...launch, ...remount?.() }),
    dial: (port) => dialer?.dial(port) ?? Promise.resolve(undefined),
  };
}

export function runtimeFor(choice: RuntimeChoice, context: RuntimeContext): RoleRuntime {
  return (
    choice.runtime?.(context) ?? (choice.sandbox ? inSandbox(context, choice, choice.sandbox) : asProcess(context))
  );
}
