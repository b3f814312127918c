import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { RequestLog } from '../faults/request-log.js';
import type { Header } from '../history/events.js';
import type { OwnFacts } from '../history/own-facts.js';
import { historyFile } from '../history/saved-run.js';
import { Secrets } from '../history/secrets.js';
import { HistoryWriter } from '../history/writer.js';
import { KubeClient } from '../kube/client.js';
import { isWrite, requestInfo } from '../kube/request-info.js';
import type { Connection } from '../kube/transport.js';
import { Recorder, type Scope } from './recorder.js';
import { Waits } from './waits.js';

/** A client whose writes are recorded under an actor's name, and show in the live view by the time they return. */
class ActorClient extends KubeClient {
  constructor(
    private readonly recording: Recording,
    actor: string,
  ) {
    super(recording.client.connection, async ({ method, path, status, reply }) => {
      const info = requestInfo(method, path);
      if (!info || !isWrite(info.verb)) return;
      const rv = recording.requests.record({ actor, harness: true, info, status, reply: () => reply });
      // The reply to a deletion may carry a version that no watch event does.
      if (rv !== undefined && info.verb !== 'delete') await recording.recorder.showsWrite(info, rv);
    });
  }

  override async send<T>(method: string, path: string, body?: unknown, accept?: string): Promise<T> {
    this.recording.requests.assertOpen();
    return this.recording.requests.writes.track(super.send<T>(method, path, body, accept));
  }
}

export interface RecordingOptions {
  /** Where the history goes. */
  folder: string;
  connection: Connection;
  header: Header;
  announce: (goal: string) => void;
  scope?: Scope;
  /** Values that must reach no file, known before it starts. */
  secrets?: string[];
  /** What the suites have declared. */
  facts?: readonly OwnFacts[];
  /** Nobody judges the history, so it goes on after a gap in a watch. */
  ignoresGaps?: boolean;
}

/** What records one scenario, on any cluster: the history, the watches and the waits. */
export class Recording {
  readonly secrets = new Secrets();
  readonly history: HistoryWriter;
  readonly requests: RequestLog;
  /** Its requests are not recorded. */
  readonly client: KubeClient;
  readonly recorder: Recorder;
  readonly waits: Waits;
  private readonly stopper = new AbortController();
  private synced = 0;

  constructor({
    folder,
    connection,
    header,
    announce,
    scope,
    secrets = [],
    facts = [],
    ignoresGaps,
  }: RecordingOptions) {
    for (const secret of secrets) this.secrets.add(secret);
    mkdirSync(folder, { recursive: true });
    this.history = new HistoryWriter(join(folder, historyFile), header, this.secrets, (message) => this.stop(message));
    this.requests = new RequestLog(this.history, facts);
    this.client = new KubeClient(connection);
    this.recorder = new Recorder(this.client, this.history, this.secrets, scope, facts, ignoresGaps);
    const { history, stopped } = this;
    this.waits = new Waits({
      history,
      stopped,
      announce,
      sync: () => this.sync(),
      stop: (reason) => this.stop(reason),
    });
    this.recorder.onAnyChange(() => this.waits.wake());
  }

  /** Aborts, with the reason as text, when the scenario must not go on. */
  get stopped(): AbortSignal {
    return this.stopper.signal;
  }

  stop(reason: string): void {
    this.stopper.abort(reason);
  }

  start(): Promise<void> {
    return this.recorder.start();
  }

  as(actor: string): KubeClient {
    return new ActorClient(this, actor);
  }

  /** Work of the harness that nobody awaits. If it breaks, the history says so. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.stopped.aborted || this.history.trouble(error));
  }

  /** With `enough`, the history need be complete only up to that version. */
  async sync(enough?: number): Promise<number> {
    const rv = await this.recorder.catchUp(enough);
    await this.requests.writes.settled();
    this.synced = Math.max(this.synced, rv);
    this.history.record({ type: 'sync', rv: this.synced });
    return rv;
  }

  /** Refuses new writes, and waits for those that are under way. */
  async shutDown(): Promise<void> {
    this.history.close();
    this.stop('the scenario is over');
    await this.requests.close();
    this.recorder.stop();
  }
}
