import { join } from 'node:path';
import { type Launch, ProcessGroup } from '../system/process-group.js';
import { childOf } from '../system/processes.js';
import { findProgram } from '../system/programs.js';
import { removeTree, type Scratch } from '../system/scratch.js';
import { SetupError } from '../system/setup-error.js';
import { guestTools } from './image-root.js';
import { resolveInside } from './inside.js';
import { mountArguments, type View } from './mounts.js';
import { type Bridges, type Dialer, dialPorts, openPorts, serveBridges } from './ports.js';
import { RootFolder, shownAt } from './root-folder.js';
import { handOver, sandboxUser } from './sandbox-user.js';

export { type Bridges, bridgeTo } from './ports.js';

export interface SandboxOptions {
  /** Files and folders of the machine that are shown read-only, each under its own path. */
  mounts: string[];
  /** They hold inside the sandbox's user namespace only. */
  capabilities: string[];
}

export interface Enclosure extends SandboxOptions, View {
  bridges: Bridges;
  /** For connections from outside. */
  dialer?: Dialer;
  /** The launch's own folder and `/usr/bin` by default. */
  workingDir?: string;
  searchPath?: string;
  hostname?: string;
  readOnlyRoot?: boolean;
}

/** The shell's part: it opens the ports, and then becomes the target. */
function startCommand({ root, bridges, dialer }: Enclosure): string[] {
  const { bash, node } = root.image ? guestTools() : { bash: ['/usr/bin/bash'], node: ['/usr/bin/node'] };
  // The target's own settings are not meant for this Node.
  const run = `NODE_OPTIONS= LD_PRELOAD= ${node.join(' ')} -e`;
  const steps = [
    `${run} "$0" ${Object.keys(bridges).join(' ')}`,
    ...(dialer ? [`{ ${run} "$1" & }`] : []),
    'shift',
    'unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE',
    'exec "$@" 3>&-',
  ];
  return [...bash, '--norc', '-pc', steps.join(' && '), openPorts, dialPorts];
}

/** The same launch with `root` as its `/`, in user, process and network namespaces of its own. */
export function sandboxed(launch: Launch, enclosure: Enclosure, scratch: Scratch): Launch {
  const { root, mounts, capabilities, bridges, dialer, hostname, workingDir = launch.cwd } = enclosure;
  const [program = '', ...args] = launch.command;
  handOver(root.path);
  handOver(launch.cwd);
  const lowPort = Object.keys(bridges).some((port) => Number(port) < 1024);
  const needed = lowPort ? [...capabilities, 'CAP_NET_BIND_SERVICE'] : capabilities;
  const command = [
    [findProgram('bwrap') ?? 'bwrap', '--unshare-all', '--unshare-user', '--uid', '0', '--gid', '0'],
    ['--die-with-parent', '--as-pid-1', ...(hostname ? ['--unshare-uts', '--hostname', hostname] : [])],
    ['--cap-drop', 'ALL', ...needed.flatMap((capability) => ['--cap-add', capability])],
    mountArguments(enclosure, root.image ? mounts : [program, ...mounts], scratch),
    ['--bind', launch.cwd, resolveInside(root.path, launch.cwd)],
    ['--dir', resolveInside(root.path, workingDir), '--chdir', workingDir],
    enclosure.readOnlyRoot ? ['--remount-ro', '/'] : [],
    [...startCommand(enclosure), root.image ? program : shownAt(program), ...args],
  ].flat();
  return {
    ...launch,
    command,
    env: { ...launch.env, PATH: enclosure.searchPath ?? '/usr/bin' },
    user: sandboxUser,
    // The target is the sandbox's first process, and so the only child of bubblewrap.
    mainPid: childOf,
    onChild(child) {
      serveBridges(child, bridges);
      dialer?.attach(child);
    },
  };
}

/** The output of a sandbox that could not do what it was made for. */
async function complaintOf(scratch: Scratch, capabilities: string[]): Promise<string | undefined> {
  const cwd = scratch.folder('probe');
  const enclosure = { root: new RootFolder(join(cwd, 'root'), true), mounts: [], capabilities, bridges: {} };
  // Where AppArmor denies capabilities, they still show as held. Only their use tells.
  const use = capabilities.length > 0 ? "require('net').createServer().listen(22, () => process.exit(0))" : '0';
  const probe = new ProcessGroup(
    scratch,
    sandboxed({ command: [process.execPath, '-e', use], env: {}, cwd }, enclosure, scratch),
  );
  const { code } = await probe.exited;
  removeTree(cwd);
  return code === 0 ? undefined : probe.lastLines;
}

/** Why no sandbox with these capabilities can be made here, with the remedy. Undefined when one can. */
export async function sandboxProblem(scratch: Scratch, capabilities: string[] = []): Promise<string | undefined> {
  if (process.platform !== 'linux') return 'The sandbox needs Linux. Run nlc in a Linux virtual machine.';
  if (!findProgram('bwrap'))
    return 'The sandbox needs bubblewrap, and bwrap is not on PATH. Install the package bubblewrap with apt, dnf or conda.';
  const complaint = await complaintOf(scratch, []);
  if (complaint?.includes('find source path'))
    return `The sandbox's user cannot reach ${scratch.path}. Set TMPDIR to a folder that all users may enter, such as /tmp.`;
  if (complaint)
    return [
      `bubblewrap cannot make a sandbox here:\n${complaint}`,
      'User namespaces are probably blocked. On Ubuntu 24.04 and later, run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0',
      'Elsewhere, check that user.max_user_namespaces is above 0. A container must be privileged.',
    ].join('\n');
  if (capabilities.length === 0) return undefined;
  const denial = await complaintOf(scratch, [...capabilities, 'CAP_NET_BIND_SERVICE']);
  if (!denial) return undefined;
  const [cause = denial] = /^.*(EACCES|bwrap:).*$/m.exec(denial) ?? [];
  return [
    `bubblewrap makes a sandbox here, but cannot give it capabilities (${capabilities.join(', ')}):\n    ${cause.trim()}`,
    'On Ubuntu 25.10 and later the AppArmor profile bwrap-userns-restrict denies them. The bwrap of conda-forge is not under that profile: put it first on PATH.',
  ].join('\n');
}

const probes = new WeakMap<Scratch, Map<string, Promise<string | undefined>>>();

export async function assertSandbox(role: string, scratch: Scratch, asked: string[] = []): Promise<void> {
  // The hosts of the windows role listen on port 22.
  const capabilities = role === 'windows' ? [...new Set([...asked, 'CAP_NET_BIND_SERVICE'])] : asked;
  const known = probes.get(scratch) ?? new Map<string, Promise<string | undefined>>();
  const probe = known.get(capabilities.join()) ?? sandboxProblem(scratch, capabilities);
  probes.set(scratch, known.set(capabilities.join(), probe));
  const problem = await probe;
  if (!problem) return;
  const danger = role === 'daemon' ? ', since a real daemon rewrites and reboots the machine that it runs on' : '';
  throw new SetupError(`The ${role} is not started without a sandbox${danger}. ${problem}`);
}
