import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { indentLastLines } from './last-lines.js';
import { type Scratch, signalGroup } from './scratch.js';

export interface Launch {
  command: string[];
  env: Record<string, string>;
  cwd: string;
  user?: { uid: number; gid: number };
  /** Returns false when it wants no more. */
  onLine?(line: string): unknown;
  /** Gives the child an IPC channel. */
  onChild?(child: ChildProcess): void;
  /** For a wrapper that does not pass signals on: finds the process that it wraps. */
  mainPid?(wrapper: number): number | undefined;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

export const describeExit = ({ code, signal }: Exit): string => (signal ? `signal ${signal}` : `code ${code}`);

const tailLines = 15;
const longestLine = 64 * 1024;
const longestTailLine = 500;
const outputGraceMs = 200;
const running = new Set<number>();

process.on('exit', () => running.forEach((pid) => signalGroup(pid, 'SIGKILL')));

function startGroup(scratch: Scratch, launch: Launch): ChildProcess {
  const [program = '', ...args] = launch.command;
  const { env, cwd, user } = launch;
  const child = spawn(program, args, {
    env,
    cwd,
    ...user,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', ...(launch.onChild ? (['ipc'] as const) : [])],
  });
  if (child.pid === undefined) return child;
  try {
    scratch.track(child.pid);
  } catch (error) {
    signalGroup(child.pid, 'SIGKILL');
    throw error;
  }
  running.add(child.pid);
  return child;
}

/** The last lines of a text, without splitting all of it. */
function endOf(text: string): string[] {
  let start = text.length;
  for (let lines = 0; lines < tailLines && start > 0; lines++) start = text.lastIndexOf('\n', start - 1);
  return text.slice(start + 1).split('\n');
}

/** A program and all that it starts. Nothing of it outlives the program or this process. */
export class ProcessGroup {
  readonly exited: Promise<Exit>;
  readonly pid: number | undefined;
  private tail: string[] = [];
  private unheard = false;

  constructor(
    scratch: Scratch,
    private readonly launch: Launch,
  ) {
    const child = scratch.whileStarting(launch.cwd, () => startGroup(scratch, launch));
    launch.onChild?.(child);
    const pid = (this.pid = child.pid);
    this.exited = new Promise((resolve) => {
      child.on('error', (error) => {
        this.keep(error.message);
        resolve({ code: 127, signal: null });
      });
      child.on('close', (code, signal) => resolve({ code, signal }));
    });
    if (pid === undefined) return;
    const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
    streams.forEach((stream) => this.read(stream));
    child.on('exit', () => {
      signalGroup(pid, 'SIGKILL');
      running.delete(pid);
      scratch.untrack(pid);
      // A descendant that left the group may still hold the pipes.
      setTimeout(() => streams.forEach((stream) => stream.destroy()), outputGraceMs).unref();
    });
  }

  get lastLines(): string {
    return indentLastLines(this.tail.join('\n'), tailLines) || '    (it printed nothing)';
  }

  signal(signal: NodeJS.Signals): void {
    if (this.pid !== undefined && running.has(this.pid)) signalGroup(this.pid, signal);
  }

  /** Signals the program alone, not what it has started. */
  signalMain(signal: NodeJS.Signals): void {
    if (this.pid === undefined || !running.has(this.pid)) return;
    try {
      process.kill(this.launch.mainPid?.(this.pid) ?? this.pid, signal);
    } catch {
      // Gone already.
    }
  }

  kill(): Promise<Exit> {
    this.signal('SIGKILL');
    return this.exited;
  }

  private read(stream: Readable): void {
    let rest = '';
    stream.setEncoding('utf8');
    stream.on('data', (chunk: string) => {
      const end = chunk.lastIndexOf('\n');
      if (end >= 0) this.keep(rest + chunk.slice(0, end));
      rest = (end >= 0 ? chunk.slice(end + 1) : rest + chunk).slice(0, longestLine);
      if (!this.unheard && rest.length < longestLine) return;
      // A flood that is only thrown away must not keep this process from its other work.
      stream.pause();
      setTimeout(() => stream.resume(), 1);
    });
    stream.on('end', () => rest && this.keep(rest));
  }

  private keep(lines: string): void {
    this.tail = [...this.tail, ...endOf(lines).map((line) => line.slice(0, longestTailLine))].slice(-tailLines);
    if (!this.unheard) this.unheard = lines.split('\n').some((line) => this.launch.onLine?.(line) === false);
  }
}
