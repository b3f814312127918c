import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { UnpackedImage } from '../../helpers/harness/shipped/shipment.js';
import { removeTree, Scratch } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { asPath } from '../variables.js';
import { extract, fileIn } from './extract.js';
import { fetchImage } from './fetch.js';
import { Layout, Unfit } from './layout.js';

export interface Image extends UnpackedImage {
  entrypoint: string[];
  cmd: string[];
}

const defaultPath = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const imageName = /^[a-z0-9][\w.:/@-]*$/i;

let scratch: Scratch | undefined;
/** By digest. They go when this process exits. */
const roots = new Map<string, string>();

interface Source {
  path?: string;
  tag?: string;
}

/** `PATH`, `PATH:TAG`, or else a name. A bare file name may come from --set, and so from the current folder. */
function sourceOf(reference: string, folder: string): Source {
  const splits: Source[] = [...reference.matchAll(/:/g)].map(({ index }) => ({
    path: reference.slice(0, index),
    tag: reference.slice(index + 1),
  }));
  for (const { path = '', tag } of [{ path: reference }, ...splits]) {
    const found = [folder, '.'].map((from) => resolve(from, asPath(path, folder))).find(existsSync);
    // `controller:latest` is a name, even beside a folder of sources that is called controller.
    const mayBeName = imageName.test(path) && !/\.(tar|tgz|gz|zst)$/.test(path);
    if (found && (!mayBeName || existsSync(join(found, 'index.json')))) return { path: found, tag };
  }
  if (imageName.test(reference) && !/\.(tar|tgz|gz|zst)(:|$)/.test(reference)) return {};
  throw new Unfit('does not exist. Correct the path.');
}

function unpack(reference: string, folder: string, work: string): Image {
  const { path = fetchImage(reference, work), tag } = sourceOf(reference, folder);
  const isFolder = statSync(path).isDirectory();
  const files = join(work, 'files');
  if (!isFolder) {
    mkdirSync(files);
    extract(path, files);
  }
  const layout = new Layout((name) => (isFolder ? join(path, resolve('/', name)) : fileIn(files, name)));
  const { digest, config, layers } = layout.find(tag);
  const root = roots.get(digest) ?? (scratch as Scratch).folder('image');
  if (!roots.has(digest)) for (const layer of layers) extract(layer, root);
  roots.set(digest, root);
  const { Entrypoint, Cmd, Env, WorkingDir } = config.config ?? {};
  const env = Object.fromEntries((Env ?? []).map((entry) => entry.split(/=(.*)/s, 2) as [string, string]));
  return {
    root,
    digest,
    env: { PATH: defaultPath, ...env },
    workingDir: WorkingDir || '/',
    entrypoint: Entrypoint ?? [],
    cmd: Cmd ?? [],
  };
}

/** Checks and unpacks an OCI layout, an archive, or an image with a name. `folder` is where a relative path starts. */
export function loadImage(reference: string, folder: string): Image {
  const work = (scratch ??= Scratch.create()).folder('unpacking');
  try {
    return unpack(reference, folder, work);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const problem =
      error instanceof Unfit
        ? error.message
        : code === 'ENOSPC'
          ? `does not fit into ${scratch.path}. Free some space, or set TMPDIR to another folder.`
          : code === 'EACCES'
            ? `cannot be read: ${messageOf(error)}`
            : `is damaged: ${messageOf(error)}. Save it again.`;
    throw new SetupError(`the image ${reference} ${problem}`);
  } finally {
    removeTree(work);
  }
}
