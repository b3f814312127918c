import { type ChildProcess, spawn } from 'node:child_process';
import { type Scratch, signalGroup } from './scratch.js';

export interface Launch {
  command: string[];
  env: Record<string, string>;
  cwd: string;
  user?: { uid: number; gid: number };
  onLine?(line: string): void;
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
const outputGraceMs = 200;
const running = new Set<number>();

process.on('exit', () => running.forEach((pid) => signalGroup(pid, 'SIGKILL')));

/** A program and all that it starts. Nothing of it outlives the program or this process. */
export class ProcessGroup {
  readonly exited: Promise<Exit>;
  readonly pid: number | undefined;
  private readonly tail: string[] = [];

  constructor(
    scratch: Scratch,
    private readonly launch: Launch,
  ) {
    const [program = '', ...args] = launch.command;
    const { env, cwd, user } = launch;
    const child = spawn(program, args, {
      env,
      cwd,
      ...user,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', ...(launch.onChild ? (['ipc'] as const) : [])],
    });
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
    running.add(pid);
    scratch.track(pid);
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
    return this.tail.map((line) => `    ${line}`).join('\n') || '    (it printed nothing)';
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

  private read(stream: NodeJS.ReadableStream): void {
    let rest = '';
    stream.setEncoding('utf8');
    stream.on('data', (chunk: string) => {
      const lines = (rest + chunk).split('\n');
      rest = (lines.pop() ?? '').slice(0, longestLine);
      lines.forEach((line) => this.keep(line));
    });
    stream.on('end', () => rest && this.keep(rest));
  }

  private keep(line: string): void {
    if (this.tail.push(line.slice(0, 500)) > tailLines) this.tail.shift();
    this.launch.onLine?.(line);
  }
}
