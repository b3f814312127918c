import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { StreamLine } from '../../helpers/harness/commentary.js';
import type { ManualHooks } from '../../helpers/harness/manual-role.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { FromWorker, Job, JobResult, Place, ToWorker } from '../jobs/job.js';

export interface Watching {
  /** Stops this job alone, in good order. */
  signal?: AbortSignal;
  /** It gets the next free cluster. */
  urgent?: boolean;
  /** It has a cluster, and has written nothing yet. */
  beforeStart?(): void;
  started?(): void;
  waiting?(goal: string): void;
  failed?(failure: Finding): void;
  /** Under `nlc dev`. `pause` is called when the job has ended. */
  session?: { manual: ManualHooks & { pause(): void }; streamed(lines: StreamLine[]): void };
}

// From source, as under plain Mocha in a clone, a worker needs the loader that this process has.
const extension = extname(fileURLToPath(import.meta.url));
const main = fileURLToPath(new URL(`./worker-main${extension}`, import.meta.url));
const execArgv = extension === '.ts' ? process.execArgv : [];

/** The parent's side of one worker process. */
export class Worker {
  readonly exited: Promise<undefined>;
  private readonly child: ChildProcess;

  constructor(suiteFiles: string[]) {
    this.child = fork(main, suiteFiles, { execArgv, serialization: 'advanced', stdio: ['ignore', 1, 2, 'ipc'] });
    this.exited = new Promise((resolve) => {
      for (const end of ['exit', 'error']) this.child.on(end, () => resolve(undefined));
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get alive(): boolean {
    return this.child.connected;
  }

  /** Undefined when the worker died. */
  async play(job: Job, place: Place, watching: Watching): Promise<JobResult | undefined> {
    const { session } = watching;
    const stop = (): void => this.send({ type: 'stop' });
    const answered = new Promise<JobResult>((resolve, reject) => {
      this.child.on('message', (message: FromWorker) => {
        if (message.type === 'waiting') watching.waiting?.(message.goal);
        else if (message.type === 'failure') watching.failed?.(message.finding);
        else if (message.type === 'stream') session?.streamed(message.lines);
        else if (message.type === 'start-role') session?.manual.start(...message.args);
        else if (message.type === 'kill-role')
          void session?.manual.kill(message.role).then(() => this.send({ type: 'killed' }));
        else if (message.type === 'done') resolve(message.result);
        else reject(message.setup ? new SetupError(message.message) : new Error(message.message));
      });
    });
    watching.beforeStart?.();
    this.send({ type: 'play', job, place });
    watching.signal?.addEventListener('abort', stop);
    watching.started?.();
    try {
      return await Promise.race([answered, this.exited]);
    } finally {
      watching.signal?.removeEventListener('abort', stop);
      this.child.removeAllListeners('message');
      session?.manual.pause();
    }
  }

  kill(): Promise<undefined> {
    this.child.kill('SIGKILL');
    return this.exited;
  }

  private send(message: ToWorker): void {
    // If it has died, `exited` says so.
    this.child.send(message, () => undefined);
  }
}
