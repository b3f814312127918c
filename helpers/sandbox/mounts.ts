// What a sandbox shows, as arguments of bubblewrap.
import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Scratch } from '../system/scratch.js';
import { guestTools } from './image-root.js';
import { resolveInside } from './inside.js';
import { isSystemProgram, type RootFolder, systemMount } from './root-folder.js';
import { handOver, reachable } from './sandbox-user.js';

/** A file or folder of the scenario, or a path of the fake host. */
export type Volume = { path: string; readOnly: boolean } & ({ source: string } | { hostPath: string });

export interface View {
  root: RootFolder;
  /** Files of the machine that are shown read-only, by their path inside. */
  overlays?: Record<string, string>;
  volumes?: Volume[];
  /** The fake host, where that is not the root. */
  host?: RootFolder;
}

const bind = (source: string, path: string, readOnly = true): string[] => [
  readOnly ? '--ro-bind' : '--bind',
  source,
  path,
];

/** Node, with the libraries that some installations keep beside it. */
function nodeMounts(): string[] {
  const libraries = join(dirname(process.execPath), '..', 'lib');
  const shared = existsSync(libraries) && readdirSync(libraries).some((name) => name.startsWith('libnode'));
  return [process.execPath, ...(shared && !libraries.startsWith('/usr/lib') ? [libraries] : [])];
}

const libraries = ['/lib', '/lib64', '/usr/lib', '/usr/lib64', '/usr/libexec', '/usr/share'];

/** What the links of a root that is no image need of the machine. */
function systemArguments(top: string, scratch: Scratch): string[] {
  const shown = (path: string, inner: string): string[] =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), inner] : bind(path, inner);
  return [
    ...libraries.filter(existsSync).flatMap((path) => shown(path, join(top, path))),
    ...['/usr', '/bin'].flatMap((path) => shown(path, join(top, systemMount, path))),
    ...nodeMounts().flatMap((path) => (isSystemProgram(path) ? [] : bind(reachable(path, scratch), join(top, path)))),
  ];
}

function procArguments(path: string, overlays: View['overlays'] = {}): string[] {
  const over = Object.entries(overlays).filter(([inner]) => inner.startsWith('/proc/'));
  return ['--proc', path, ...over.flatMap(([inner, source]) => bind(source, path + inner.slice('/proc'.length)))];
}

function volumeArguments(volume: Volume, { root, host, overlays }: View, scratch: Scratch): string[] {
  const path = resolveInside(root.path, volume.path);
  if ('source' in volume) return bind(volume.source, path, volume.readOnly);
  if (!host) throw new Error(`there is no host to mount at ${path}`);
  // The daemon may have made a link of it since its last start, which must not lead to this machine.
  const inner = resolveInside(host.path, volume.hostPath);
  if (inner === '/proc') return procArguments(path, overlays);
  if (inner === '/dev') return ['--dev', path];
  const source = host.outside(inner);
  if (!existsSync(source)) handOver(mkdirSync(source, { recursive: true }) ?? source);
  if (inner !== '/') return bind(source, path, volume.readOnly);
  return [
    ...bind(source, path, false),
    ...[...procArguments(join(path, 'proc'), overlays), '--dev', join(path, 'dev')],
    ...systemArguments(path, scratch),
    ...(volume.readOnly ? ['--remount-ro', path] : []),
  ];
}

/** `paths` are files and folders of the machine, each shown read-only under its own path. */
export function mountArguments(view: View, paths: string[], scratch: Scratch): string[] {
  const { root, overlays = {}, volumes = [] } = view;
  const own = [...new Set(paths)].filter((path) => !isSystemProgram(path) && (root.image ?? path !== process.execPath));
  const outermost = own.filter((path) => !own.some((other) => path.startsWith(`${other}/`)));
  return [
    ...['--bind', root.path, '/', ...procArguments('/proc', overlays), '--dev', '/dev'],
    ...(root.image
      ? Object.entries(guestTools().shown).flatMap(([path, source]) => bind(reachable(source, scratch), path))
      : systemArguments('/', scratch)),
    ...outermost.flatMap((path) => bind(reachable(path, scratch), resolveInside(root.path, path))),
    ...Object.entries(overlays).flatMap(([path, source]) => (path.startsWith('/proc/') ? [] : bind(source, path))),
    ...volumes
      .toSorted((a, b) => a.path.length - b.path.length)
      .flatMap((volume) => volumeArguments(volume, view, scratch)),
  ];
}
