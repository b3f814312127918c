import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { packageRoot } from './package.js';
import { birthOf, sessionLeadersIn } from './processes.js';
import { SetupError } from './setup-error.js';

const prefix = 'nlc-run-';
const starting = 'starting';
const lastCommandMs = 120_000;
// The path of a socket is cut off, with no error, at about 104 bytes.
const longestParentBytes = 60;

/** Where scratch folders go. */
export function parentFolder(): string {
  const folder = resolve(tmpdir());
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new SetupError(`The temporary folder ${folder} is missing or read-only. Set TMPDIR to another.`);
  }
  return Buffer.byteLength(folder) > longestParentBytes ? '/tmp' : folder;
}

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // Gone already.
  }
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 10, retryDelay: 50 });
}

/** A shell that waits for this process to close a pipe, as it does even when it is killed, and then clears the folder away. */
function startReaper(path: string): ChildProcess {
  const reaper = [process.execPath, join(packageRoot, 'dist/helpers/system/reaper.js'), path];
  const child = spawn('/bin/sh', ['-c', 'read -r line; exec "$@"', 'nlc-reaper', ...reaper], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without it, the next run clears the folder away.
  child.on('error', () => undefined).unref();
  (child.stdin as Socket | undefined)?.unref();
  return child;
}

const created = new Set<Scratch>();
process.on('exit', () => created.forEach((scratch) => scratch.destroy()));

/**
 * A run's temporary folder. It also lists the process groups that the run's processes have started, so that they
 * can be ended even after their parent was killed.
 */
export class Scratch {
  private reaper: ChildProcess | undefined;

  constructor(readonly path: string) {}

  /** Also clears away what killed runs left behind. The folder goes when this process ends, in whatever way. */
  static create(): Scratch {
    const parent = parentFolder();
    Scratch.sweep(parent);
    const scratch = new Scratch(mkdtempSync(join(parent, prefix)));
    created.add(scratch);
    // A sandboxed target runs as another user, and must reach its own folder.
    chmodSync(scratch.path, 0o711);
    mkdirSync(join(scratch.path, 'groups'), 0o700);
    scratch.own();
    scratch.reaper = startReaper(scratch.path);
    return scratch;
  }

  private static sweep(parent: string): void {
    for (const name of readdirSync(parent).filter((entry) => entry.startsWith(prefix))) {
      const path = join(parent, name);
      try {
        if (lstatSync(path).uid !== process.getuid?.()) continue;
        const [pid, birth] = JSON.parse(readFileSync(join(path, 'owner'), 'utf8')) as [number, string];
        if (birthOf(pid) !== birth) new Scratch(path).adoptAndDestroy();
      } catch {
        // A run that is just starting or just ending.
      }
    }
  }

  private own(): void {
    writeFileSync(join(this.path, 'owner'), JSON.stringify([process.pid, birthOf(process.pid)]));
  }

  /** For a folder whose owner has died. A run that starts meanwhile leaves it alone. */
  adoptAndDestroy(): void {
    if (!basename(this.path).startsWith(prefix)) throw new Error(`${this.path} is no scratch folder`);
    try {
      this.own();
    } finally {
      // Also on a disk that is too full for that note.
      this.destroy();
    }
  }

  /** A new folder that only this user can enter. */
  folder(name: string): string {
    return mkdtempSync(join(this.path, `${name}-`));
  }

  /** Notes a start before it has a process id, since this process may be killed in between. */
  whileStarting<T>(cwd: string, start: () => T): T {
    writeFileSync(this.note(starting), cwd);
    try {
      return start();
    } finally {
      rmSync(this.note(starting), { force: true });
    }
  }

  track(pid: number): void {
    writeFileSync(this.note(pid), birthOf(pid) ?? '');
  }

  untrack(pid: number): void {
    rmSync(this.note(pid), { force: true });
  }

  /** Kills the groups that one of the run's processes started, or that any did. */
  endGroups(startedBy?: number): void {
    const groups = join(this.path, 'groups');
    for (const name of readdirSync(groups)) {
      const [group, starter] = name.split('.');
      if (startedBy !== undefined && Number(starter) !== startedBy) continue;
      try {
        const note = readFileSync(join(groups, name), 'utf8');
        if (group === starting) this.endGroupsIn(note);
        else if (note === birthOf(Number(group))) signalGroup(Number(group), 'SIGKILL');
      } catch {
        // Untracked meanwhile.
      }
    }
  }

  private endGroupsIn(cwd: string): void {
    const folder = realpathSync(cwd);
    if (!folder.startsWith(realpathSync(this.path) + sep)) return;
    for (const pid of sessionLeadersIn(folder)) signalGroup(pid, 'SIGKILL');
  }

  private note(group: number | typeof starting): string {
    return join(this.path, 'groups', `${group}.${process.pid}`);
  }

  /** A command that ends something outside this process, such as a kind cluster. */
  runOnDestroy(command: string[], env: Record<string, string>): void {
    writeFileSync(join(this.path, 'last-command'), JSON.stringify([command, env]), { mode: 0o600 });
  }

  private runLastCommand(): void {
    const path = join(this.path, 'last-command');
    if (!lstatSync(path, { throwIfNoEntry: false })) return;
    const [[program = '', ...args], env] = JSON.parse(readFileSync(path, 'utf8')) as [string[], object];
    const { status } = spawnSync(program, args, {
      env: { ...process.env, ...env },
      stdio: 'ignore',
      timeout: lastCommandMs,
    });
    if (status !== 0) console.error(`warning: this failed, so run it yourself: ${[program, ...args].join(' ')}`);
  }

  destroy(): void {
    created.delete(this);
    if (lstatSync(join(this.path, 'groups'), { throwIfNoEntry: false })) {
      this.endGroups();
      this.runLastCommand();
    }
    removeTree(this.path);
    this.reaper?.kill('SIGKILL');
  }
}
