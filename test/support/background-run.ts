import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { execaSync } from 'execa';
import { folderWith } from './files.js';
import { newFolder, nlc, readReport } from './nlc.js';
import { until } from './until.js';

function livingProcesses() {
  const rows = execaSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { lines: true }).stdout;
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...words]) => ({ pid: Number(pid), parent: Number(parent), command: words.join(' ') }));
}

/** Every file under a folder, as its path and its text. */
export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
}

/** `nlc run` with one job, in a process group and a temporary folder of its own. */
export class BackgroundRun {
  readonly cwd: string;
  readonly out: string;
  readonly temporary: string;
  readonly ended;
  output = '';

  constructor(args: string[], { files = {}, temporary = newFolder() } = {}) {
    this.cwd = folderWith(files);
    this.out = join(this.cwd, 'out');
    this.temporary = temporary;
    const options = { cwd: this.cwd, env: { TMPDIR: temporary }, detached: true };
    this.ended = nlc(['run', '--jobs', '1', '--out', 'out', ...args], options);
    this.ended.all.on('data', (chunk) => (this.output += chunk));
  }

  /** `verdict: reason` by id, for what was not skipped. */
  get outcomes() {
    const judged = readReport(this.out).requirements.filter(({ verdict }) => verdict !== 'skipped');
    return Object.fromEntries(judged.map(({ id, verdict, reason }) => [id, `${verdict}: ${reason}`]));
  }

  /** Waits for something that must come before the run ends. */
  until(probe) {
    return until(() => {
      if (this.ended.exitCode !== null) throw new Error(`the run ended first:\n${this.output}`);
      return probe();
    });
  }

  /** By scenario id, for those that have begun. */
  get histories(): Record<string, string> {
    const folder = join(this.out, 'scenarios');
    const histories = (existsSync(folder) ? filesUnder(folder) : []).filter(({ path }) => path.endsWith('.jsonl'));
    return Object.fromEntries(histories.map(({ path, text }) => [relative(folder, dirname(path)), text]));
  }

  /** What the run has started, directly or not. */
  processes() {
    const all = livingProcesses();
    const below = (pid) => all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
    return below(this.ended.pid);
  }

  /** As a terminal does, which signals the whole foreground group. */
  pressCtrlC() {
    process.kill(-this.ended.pid, 'SIGINT');
  }

  /** For a test that failed half-way. */
  async stop() {
    this.ended.kill('SIGTERM');
    await this.ended;
  }
}

export function stillRunning(processes) {
  const living = livingProcesses();
  return processes.filter(({ pid, command }) => living.some((other) => other.pid === pid && other.command === command));
}
