// The seam between a role and the way in which it runs.
import { join } from 'node:path';
import { RootFolder } from '../sandbox/root-folder.js';
import { type Bridges, bridgeTo, sandboxed, type SandboxOptions } from '../sandbox/sandbox.js';
import { handOver } from '../sandbox/sandbox-user.js';
import { type Exit, type Launch, ProcessGroup } from '../system/process-group.js';
import type { Scratch } from '../system/scratch.js';
import type { RoleLaunch } from './env.js';

/** What the place where a process runs adds to its launch. */
export interface Surroundings {
  root?: RootFolder;
  bridges?: Bridges;
  overlays?: Record<string, string>;
  variables?: Record<string, string>;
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
}

export interface RuntimeContext {
  scratch: Scratch;
  /** Where the role reaches the API. */
  apiPort: number;
  /** A new folder that goes with the scenario. */
  folder(name: string): string;
}

function asProcess({ scratch }: RuntimeContext): RoleRuntime {
  return {
    // A daemon finds only its host's executors, never the machine's own systemctl.
    prepare: (launch, { root }) => (root ? { ...launch, env: { ...launch.env, PATH: root.seen('/usr/bin') } } : launch),
    start: (launch) => new ProcessGroup(scratch, launch),
  };
}

function inSandbox(context: RuntimeContext, options: SandboxOptions, files: Record<string, string>): RoleRuntime {
  const { scratch, apiPort } = context;
  const bareRoot = (): RootFolder => {
    const folder = context.folder('sandbox');
    const root = new RootFolder(join(folder, 'root'), true);
    for (const [path, text] of Object.entries(files)) root.write(path, text);
    handOver(folder);
    return root;
  };
  return {
    ...asProcess(context),
    prepare: (launch, { root = bareRoot(), bridges, overlays }) =>
      sandboxed(launch, { ...options, root, overlays, bridges: { ...bridges, [apiPort]: bridgeTo(apiPort) } }, scratch),
  };
}

export function runtimeFor({ sandbox, rootFiles }: RoleLaunch, context: RuntimeContext): RoleRuntime {
  return sandbox ? inSandbox(context, sandbox, rootFiles) : asProcess(context);
}
