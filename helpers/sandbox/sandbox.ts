import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { connect, Server, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { type Launch, ProcessGroup } from '../system/process-group.js';
import { childOf } from '../system/processes.js';
import { findProgram } from '../system/programs.js';
import { removeTree, type Scratch } from '../system/scratch.js';
import { SetupError } from '../system/setup-error.js';
import { RootFolder, systemMount } from './root-folder.js';
import { handOver, reachable, sandboxUser } from './sandbox-user.js';

export interface SandboxOptions {
  /** Files and folders of the machine that are shown read-only, each under its own path. */
  mounts: string[];
  /** They hold inside the sandbox's user namespace only. */
  capabilities: string[];
}

/** Takes the connections that are made to a port inside the sandbox. */
export type Bridges = Record<number, (socket: Socket) => void>;

export interface Enclosure extends SandboxOptions {
  root: RootFolder;
  bridges: Bridges;
  /** Files of the machine that are shown read-only, by their path inside. */
  overlays?: Record<string, string>;
}

// Runs inside before the target does. It opens the bridged ports in the private network, and hands the sockets out.
const openPorts = `
const ports = process.argv.slice(1).map(Number);
let left = ports.length;
process.on('message', () => --left || process.exit(0));
if (left === 0) process.exit(0);
for (const port of ports) {
  const server = require('net').createServer().listen(port, '0.0.0.0', () => process.send(port, server));
}`;

export function bridgeTo(port: number): (socket: Socket) => void {
  return (inner) => {
    const outer = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [inner.setNoDelay(), outer],
      [outer, inner],
    ] as const) {
      from
        .on('error', () => to.destroy())
        .on('close', () => to.end())
        .pipe(to);
    }
  };
}

function systemArguments(): string[] {
  const libraries = ['/lib', '/lib64', '/usr/lib', '/usr/lib64', '/usr/libexec', '/usr/share'].filter(existsSync);
  const shown = (path: string, inner: string): string[] =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), inner] : ['--ro-bind', path, inner];
  return [
    ...libraries.flatMap((path) => shown(path, path)),
    ...['/usr', '/bin'].flatMap((path) => shown(path, systemMount + path)),
  ];
}

/** Node, with the libraries that some installations keep beside it. */
function nodeMounts(): string[] {
  const libraries = join(dirname(process.execPath), '..', 'lib');
  const shared = existsSync(libraries) && readdirSync(libraries).some((name) => name.startsWith('libnode'));
  return [process.execPath, ...(shared && !libraries.startsWith('/usr/lib') ? [libraries] : [])];
}

/** The same launch with `root` as its `/`, in user, process and network namespaces of its own. */
export function sandboxed(
  launch: Launch,
  { root, mounts, capabilities, bridges, overlays = {} }: Enclosure,
  scratch: Scratch,
): Launch {
  const [program = '', ...args] = launch.command;
  // The root has a /usr/bin of its own, in which the machine's programs are links.
  const isSystem = (path: string): boolean => /^\/(usr\/)?s?bin\//.test(path);
  const inner = (path: string): string => (isSystem(path) ? systemMount + path : path);
  const shown = [...new Set([program, ...nodeMounts(), ...mounts])].filter((path) => !isSystem(path));
  root.link('/usr/bin/node', inner(process.execPath));
  handOver(root.path);
  handOver(launch.cwd);
  const ports = Object.keys(bridges);
  const needed = ports.some((port) => Number(port) < 1024) ? [...capabilities, 'CAP_NET_BIND_SERVICE'] : capabilities;
  const start = `node -e "$0" ${ports.join(' ')} && unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE && exec "$@" 3>&-`;
  const command = [
    [
      findProgram('bwrap') ?? 'bwrap',
      '--unshare-all',
      '--unshare-user',
      '--uid',
      '0',
      '--gid',
      '0',
      '--die-with-parent',
      '--as-pid-1',
    ],
    ['--cap-drop', 'ALL', ...needed.flatMap((capability) => ['--cap-add', capability])],
    ['--bind', root.path, '/', '--proc', '/proc', '--dev', '/dev', ...systemArguments()],
    shown.flatMap((path) => ['--ro-bind', reachable(path, scratch), path]),
    Object.entries(overlays).flatMap(([path, source]) => ['--ro-bind', source, path]),
    ['--bind', launch.cwd, launch.cwd, '--chdir', launch.cwd],
    ['/bin/sh', '-c', start, openPorts, inner(program), ...args],
  ].flat();
  return {
    ...launch,
    command,
    env: { ...launch.env, PATH: '/usr/bin' },
    user: sandboxUser,
    // The target is the sandbox's first process, and so the only child of bubblewrap.
    mainPid: childOf,
    onChild(child) {
      child.on('message', (port, server) => {
        const bridge = bridges[Number(port)];
        if (!(server instanceof Server) || !bridge) return;
        server.on('connection', bridge);
        child.once('exit', () => server.close());
        child.send('taken', () => undefined);
      });
    },
  };
}

/** Why no sandbox can be made here, with the remedy. Undefined when one can. */
export async function sandboxProblem(scratch: Scratch): Promise<string | undefined> {
  if (process.platform !== 'linux') return 'The sandbox needs Linux. Run nlc in a Linux virtual machine.';
  if (!findProgram('bwrap'))
    return 'The sandbox needs bubblewrap, and bwrap is not on PATH. Install the package bubblewrap with apt, dnf or conda.';
  const cwd = scratch.folder('probe');
  const enclosure = { root: new RootFolder(join(cwd, 'root'), true), mounts: [], capabilities: [], bridges: {} };
  const probe = new ProcessGroup(
    scratch,
    sandboxed({ command: [process.execPath, '--version'], env: {}, cwd }, enclosure, scratch),
  );
  const { code } = await probe.exited;
  removeTree(cwd);
  if (code === 0) return undefined;
  if (probe.lastLines.includes('find source path'))
    return `The sandbox's user cannot reach ${scratch.path}. Set TMPDIR to a folder that all users may enter, such as /tmp.`;
  return [
    `bubblewrap cannot make a sandbox here:\n${probe.lastLines}`,
    'User namespaces are probably blocked. On Ubuntu 24.04 and later, run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0',
    'Elsewhere, check that user.max_user_namespaces is above 0. A container must be privileged.',
  ].join('\n');
}

const probes = new WeakMap<Scratch, Promise<string | undefined>>();

export async function assertSandbox(role: string, scratch: Scratch): Promise<void> {
  if (!probes.has(scratch)) probes.set(scratch, sandboxProblem(scratch));
  const problem = await probes.get(scratch);
  if (!problem) return;
  const danger = role === 'daemon' ? ', since a real daemon rewrites and reboots the machine that it runs on' : '';
  throw new SetupError(`The ${role} is not started without a sandbox${danger}. ${problem}`);
}
