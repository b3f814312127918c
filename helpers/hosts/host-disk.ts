import {
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { RootFolder } from '../sandbox/root-folder.js';
import { handOver } from '../sandbox/sandbox-user.js';
import { removeFile } from '../system/disk.js';

const largestReadBytes = 1024 * 1024;

/** A host's files while its daemon runs. It follows no link, since one that the daemon made would lead out of the root. */
export class HostDisk {
  private readonly realRoot: string;

  constructor(private readonly root: RootFolder) {
    this.realRoot = realpathSync.native(root.path);
  }

  /** Undefined for anything but a small plain file. */
  read(path: string): string | undefined {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > largestReadBytes) return undefined;
    return this.unlessGone(() => this.open(path, constants.O_RDONLY, (file) => readFileSync(file, 'utf8')));
  }

  linkTarget(path: string): string | undefined {
    return this.stat(path)?.isSymbolicLink() ? this.unlessGone(() => readlinkSync(this.root.outside(path))) : undefined;
  }

  list(folder: string): string[] {
    return (this.stat(folder)?.isDirectory() && this.unlessGone(() => readdirSync(this.root.outside(folder)))) || [];
  }

  exists(path: string): boolean {
    return this.stat(path) !== undefined;
  }

  /** In place, as an editor would. */
  write(path: string, content: string | Buffer): void {
    this.makeFolder(dirname(path));
    if (!this.stat(path)?.isFile()) this.remove(path);
    this.open(path, constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC, (file) => writeFileSync(file, content));
    this.own(path);
  }

  link(path: string, target: string): void {
    this.makeFolder(dirname(path));
    this.remove(path);
    symlinkSync(target, this.root.outside(path));
    this.own(path);
  }

  remove(path: string): void {
    if (!this.exists(path)) return;
    const outside = this.root.outside(path);
    if (lstatSync(outside, { throwIfNoEntry: false })?.isSymbolicLink()) removeFile(outside);
    else rmSync(outside, { force: true, recursive: true });
  }

  private stat(given: string): Stats | undefined {
    const path = resolve('/', given);
    const folder = resolve(this.realRoot, `.${dirname(path)}`);
    return this.unlessGone(() => {
      const stats = lstatSync(this.root.outside(path), { throwIfNoEntry: false });
      return stats && realpathSync.native(folder) === folder ? stats : undefined;
    });
  }

  private makeFolder(path: string): void {
    if (this.stat(path)?.isDirectory()) return;
    this.makeFolder(dirname(path));
    this.remove(path);
    mkdirSync(this.root.outside(path));
    this.own(path);
  }

  private own(path: string): void {
    if (this.root.sandboxed) handOver(this.root.outside(path));
  }

  private open<T>(path: string, flags: number, use: (file: number) => T): T {
    const file = openSync(this.root.outside(path), flags | constants.O_NOFOLLOW | constants.O_NONBLOCK, 0o644);
    try {
      return use(file);
    } finally {
      closeSync(file);
    }
  }

  private unlessGone<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (['ENOENT', 'ENOTDIR', 'ELOOP', 'EINVAL', 'EACCES'].includes(code)) return undefined;
      throw error;
    }
  }
}
