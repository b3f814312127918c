import { chmodSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { removeFile } from '../system/disk.js';
import { findProgram } from '../system/programs.js';
import { cloneImage, guestTools } from './image-root.js';
import { entryInside, resolveInside } from './inside.js';

/** Real programs that a root has. They do nothing that a comparison of its files would miss. */
const tools =
  'awk basename bash cat chmod cp cut date dirname echo env false find grep head id ln ls mkdir mktemp mv perl python3 readlink rm sed sh sha256sum sleep sort stat sync tail tee test touch tr true wc';

/** Where a sandbox shows the machine's own /usr and /bin, read-only. */
export const systemMount = '/.nlc/system';

/** A root has a /usr/bin of its own, in which the machine's programs are links. */
export const isSystemProgram = (path: string): boolean => /^\/(usr\/)?s?bin\//.test(path);

/** Where a sandbox shows a program of the machine. */
export const shownAt = (path: string): string => (isSystemProgram(path) ? systemMount + path : path);

/** A scratch folder that stands for `/`. Write to it only while no target has had the chance to plant links. */
export class RootFolder {
  constructor(
    readonly path: string,
    readonly sandboxed: boolean,
    /** The folder of an unpacked image, whose files it gets in place of the machine's programs. */
    readonly image?: string,
  ) {
    if (image) {
      cloneImage(image, path);
      this.write(guestTools().runner.path, guestTools().runner.text, 0o755);
      return;
    }
    for (const folder of ['etc', 'run', 'tmp', 'usr/bin', 'var']) mkdirSync(join(path, folder), { recursive: true });
    for (const link of ['bin', 'sbin']) symlinkSync('usr/bin', join(path, link));
    for (const tool of tools.split(' ')) {
      const system = ['/usr/bin', '/bin'].map((folder) => join(folder, tool)).find(existsSync);
      const target = sandboxed ? system && systemMount + realpathSync(system) : findProgram(tool);
      if (target) this.link(`/usr/bin/${tool}`, target);
    }
    this.link('/usr/bin/node', sandboxed ? shownAt(process.execPath) : process.execPath);
  }

  /** `..` cannot lead out. */
  outside(inner: string): string {
    return join(this.path, resolve('/', inner));
  }

  /** The path as the target sees it. */
  seen(inner: string): string {
    return this.sandboxed ? inner : this.outside(inner);
  }

  /** A path that ends in a slash is a folder. */
  write(inner: string, content: string | Buffer, mode = 0o644): void {
    const path = this.vacate(inner);
    if (inner.endsWith('/')) return void mkdirSync(path, { recursive: true });
    writeFileSync(path, content);
    chmodSync(path, mode);
  }

  link(inner: string, target: string): void {
    symlinkSync(target, this.vacate(inner));
  }

  // A write through one of the links to real programs would overwrite that program.
  private vacate(inner: string): string {
    const path = entryInside(this.path, inner.endsWith('/') ? resolveInside(this.path, inner) : inner);
    mkdirSync(dirname(path), { recursive: true });
    if (!inner.endsWith('/')) removeFile(path);
    return path;
  }
}
