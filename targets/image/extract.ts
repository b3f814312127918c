// Unpacks a tar archive, or an image's layer, into a folder that nothing in it can lead out of.
import {
  closeSync,
  constants,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  symlinkSync,
  fchmodSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import zlib from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { entryInside, resolveInside } from '../../helpers/sandbox/inside.js';
import { chunksOf, compressionOf } from '../../helpers/system/chunks.js';
import { removeFile } from '../../helpers/system/disk.js';
import { removeTree } from '../../helpers/system/scratch.js';
import { Unfit } from './layout.js';

const whiteout = '.wh.';
const opaque = '.wh..wh..opq';

const isFolder = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

const remove = (path: string): void => (isFolder(path) ? removeTree(path) : removeFile(path));

/** One archive, laid over what the folder holds. */
class Layer {
  /** Its own entries and their folders, which its whiteouts leave alone. */
  private readonly own = new Set<string>();

  constructor(private readonly root: string) {}

  /** Returns the open file, if the entry has content. */
  add({ path: name, type, linkpath = '', mode = 0o644 }: ReadEntry): number | undefined {
    const path = this.place(name);
    if (path === this.root) return undefined;
    if (basename(path).startsWith(whiteout)) return void this.hide(name, path);
    mkdirSync(dirname(path), { recursive: true });
    for (let own = path; own !== this.root; own = dirname(own)) this.own.add(own);
    if (type === 'Directory' && isFolder(path)) return undefined;
    remove(path);
    if (type === 'Directory') mkdirSync(path);
    else if (type === 'SymbolicLink') symlinkSync(linkpath, path);
    else if (type === 'Link') this.link(name, linkpath, path);
    else if (type.endsWith('File')) {
      const file = openSync(path, constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL, 0o600);
      // Every process of the run shares it, and none may become another user by it.
      fchmodSync(file, (mode & 0o111 ? 0o111 : 0) | 0o444);
      return file;
    }
    return undefined;
  }

  private place(name: string): string {
    if (name.split('/').includes('..')) throw new Error(`its entry ${name} leads out of the archive`);
    return entryInside(this.root, name).replace(/\/$/, '');
  }

  private link(name: string, target: string, path: string): void {
    const existing = this.place(target);
    if (!lstatSync(existing, { throwIfNoEntry: false }))
      throw new Error(`${name} is a link to ${target}, which it lacks`);
    linkSync(existing, path);
  }

  private hide(name: string, marker: string): void {
    const hidden = basename(marker).slice(whiteout.length);
    if (basename(marker) === opaque) this.removeLower(dirname(marker));
    else if (/^\.{0,2}$/.test(hidden)) throw new Error(`its entry ${name} leads out of the archive`);
    else if (!this.own.has(join(dirname(marker), hidden))) remove(join(dirname(marker), hidden));
  }

  private removeLower(folder: string): void {
    for (const path of isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []) {
      if (this.own.has(path)) this.removeLower(path);
      else remove(path);
    }
  }
}

/** The archive may be compressed. Devices and pipes are left out. */
export function extract(archive: string, root: string): void {
  if (compressionOf(archive) === 'zstd' && !('ZstdDecompress' in zlib))
    throw new Unfit(
      'is compressed with zstd, which needs Node.js 22.15 or later. Upgrade Node.js, or save it with gzip.',
    );
  const layer = new Layer(root);
  let [entries, ended] = [0, false];
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      entries += 1;
      const file = layer.add(entry);
      if (file === undefined) entry.resume();
      else entry.on('end', () => closeSync(file)).on('data', (chunk) => writeFileSync(file, chunk));
    },
  });
  parser.on('eof', () => (ended = true));
  parser.on('error', (error: Error) => {
    // A layer may be empty, which the parser takes for no archive.
    if (entries > 0 || !ended) throw error;
  });
  for (const chunk of chunksOf(archive)) parser.write(chunk);
  parser.end();
}

/** A file of an archive that was extracted. */
export const fileIn = (root: string, name: string): string => join(root, resolveInside(root, name));
