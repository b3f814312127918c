import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const prefix = 'nlc-run-';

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
    Scratch.sweep();
    const scratch = new Scratch(mkdtempSync(join(tmpdir(), prefix)));
    // A sandboxed target runs as another user, and must reach its own folder.
    chmodSync(scratch.path, 0o711);
    mkdirSync(join(scratch.path, 'groups'), 0o700);
    writeFileSync(join(scratch.path, 'owner'), JSON.stringify([process.pid, birthOf(process.pid)]));
    process.on('exit', () => scratch.destroy());
    return scratch;
  }

  private static sweep(): void {
    for (const name of readdirSync(tmpdir()).filter((entry) => entry.startsWith(prefix))) {
      const path = join(tmpdir(), name);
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
    removeTree(this.path);
  }
}
