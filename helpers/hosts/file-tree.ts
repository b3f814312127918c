import {
  constants,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';

/** What is written here is no change of the host. */
const transient = [
  '/run',
  '/tmp',
  '/proc',
  '/dev',
  '/var/log',
  '/var/tmp',
  '/.nlc',
  '/lib',
  '/lib64',
  '/etc/machine-config-daemon',
];
const largestComparedBytes = 8 * 1024 * 1024;
const clockTickMs = 20;

interface Entry {
  /** Tells whether the file must be read again. A fresh file has none: a write in the same clock tick would not show. */
  stamp: string | undefined;
  digest: string;
  mode: number;
}

/** The temporary file of an atomic rewrite. If the rewrite changes anything, the file that it replaces shows it. */
const isDraft = (name: string, siblings: string[]): boolean =>
  name.startsWith('.')
    ? siblings.some((other) => name.startsWith(other, 1) && /^[.-]?(\d{4,}|tmp\w*)$/.test(name.slice(other.length + 1)))
    : siblings.includes(/^(.+)\.(tmp\w*|\w*new)$/.exec(name)?.[1] ?? '');

/** Finds which of a host's files have changed. It follows no link, since the daemon can plant them. */
export class FileTree {
  private entries = new Map<string, Entry>();
  private readonly ignored: Set<string>;

  constructor(
    private readonly root: string,
    ignored: string[],
    private readonly digest: (content: Buffer | string) => string,
  ) {
    this.ignored = new Set([...transient, ...ignored.map((path) => path.replace(/\/$/, ''))]);
  }

  get digests(): Record<string, string> {
    return Object.fromEntries(
      [...this.entries].filter(([path]) => !path.startsWith('/usr/bin/')).map(([path, { digest }]) => [path, digest]),
    );
  }

  /** The permissions of the plain files that do not have 0644. */
  get unusualModes(): Record<string, number> {
    return Object.fromEntries(
      [...this.entries]
        .filter(([, { mode }]) => (mode & constants.S_IFMT) === constants.S_IFREG && (mode & 0o7777) !== 0o644)
        .map(([path, { mode }]) => [path, mode & 0o7777]),
    );
  }

  /** The paths whose content or mode differs from the last scan. */
  scan(): string[] {
    const [before, now] = [this.entries, new Map<string, Entry>()];
    this.visit('/', now);
    this.entries = now;
    const differs = (path: string): boolean =>
      before.get(path)?.digest !== now.get(path)?.digest || before.get(path)?.mode !== now.get(path)?.mode;
    return [...new Set([...now.keys(), ...before.keys()])].filter(differs).sort();
  }

  private visit(path: string, into: Map<string, Entry>): void {
    if (this.ignored.has(path)) return;
    try {
      const stats = lstatSync(join(this.root, path));
      if (stats.isDirectory()) {
        const names = readdirSync(join(this.root, path));
        return names.forEach((name) => isDraft(name, names) || this.visit(join(path, name), into));
      }
      const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
      const fresh = Date.now() - stats.ctimeMs < clockTickMs;
      const known = this.entries.get(path);
      into.set(
        path,
        known?.stamp === stamp
          ? known
          : { stamp: fresh ? undefined : stamp, digest: this.digest(this.contentOf(path, stats)), mode: stats.mode },
      );
    } catch (error) {
      // The daemon is at work meanwhile.
      if (!['ENOENT', 'ENOTDIR', 'ELOOP', 'EINVAL'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }

  private contentOf(path: string, stats: Stats): Buffer | string {
    if (stats.isSymbolicLink()) return readlinkSync(join(this.root, path));
    const readable = stats.isFile() && (stats.mode & constants.S_IRUSR) !== 0;
    if (!readable || stats.size > largestComparedBytes) return `${stats.size} ${stats.mtimeMs}`;
    const file = openSync(join(this.root, path), constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      return readFileSync(file);
    } finally {
      closeSync(file);
    }
  }
}
