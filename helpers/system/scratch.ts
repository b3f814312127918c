import { execFileSync, spawnSync } from 'node:child_process';
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupError } from '../errors/setup-error.js';

const prefix = 'nlc-run-';
const lastCommandMs = 120_000;
// The path of a socket is cut off, with no error, at about 104 bytes.
const longestParentBytes = 60;

function parentFolder(): string {
  const folder = resolve(tmpdir());
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new SetupError(`The temporary folder ${folder} is missing or read-only. Set TMPDIR to another.`);
  }
  return Buffer.byteLength(folder) > longestParentBytes ? '/tmp' : folder;
}

/** Tells a process from a later one with the same id. Undefined when it is gone. */
function birthOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux') return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)]).toString();
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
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

/**
 * A run's temporary folder. It also lists the process groups that the run's processes have started, so that they
 * can be ended even after their parent was killed.
 */
export class Scratch {
  constructor(readonly path: string) {}

  /** Also clears away what killed runs left behind. The folder goes when this process exits. */
  static create(): Scratch {
    const parent = parentFolder();
    Scratch.sweep(parent);
    const scratch = new Scratch(mkdtempSync(join(parent, prefix)));
    // A sandboxed target runs as another user, and must reach its own folder.
    chmodSync(scratch.path, 0o711);
    mkdirSync(join(scratch.path, 'groups'), 0o700);
    writeFileSync(join(scratch.path, 'owner'), JSON.stringify([process.pid, birthOf(process.pid)]));
    process.on('exit', () => scratch.destroy());
    return scratch;
  }

  private static sweep(parent: string): void {
    for (const name of readdirSync(parent).filter((entry) => entry.startsWith(prefix))) {
      const path = join(parent, name);
      try {
        if (lstatSync(path).uid !== process.getuid?.()) continue;
        const [pid, birth] = JSON.parse(readFileSync(join(path, 'owner'), 'utf8')) as [number, string];
        if (birthOf(pid) !== birth) new Scratch(path).destroy();
      } catch {
        // A run that is just starting or just ending.
      }
    }
  }

  /** A new folder that only this user can enter. */
  folder(name: string): string {
    return mkdtempSync(join(this.path, `${name}-`));
  }

  track(pid: number): void {
    writeFileSync(join(this.path, 'groups', String(pid)), birthOf(pid) ?? '');
  }

  untrack(pid: number): void {
    rmSync(join(this.path, 'groups', String(pid)), { force: true });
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
    const groups = join(this.path, 'groups');
    if (!lstatSync(groups, { throwIfNoEntry: false })) return removeTree(this.path);
    for (const name of readdirSync(groups)) {
      try {
        if (readFileSync(join(groups, name), 'utf8') === birthOf(Number(name))) signalGroup(Number(name), 'SIGKILL');
      } catch {
        // Untracked meanwhile.
      }
    }
    this.runLastCommand();
    removeTree(this.path);
  }
}
