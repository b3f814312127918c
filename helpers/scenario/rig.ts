import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { FaultProxy } from '../faults/proxy.js';
import type { Header } from '../history/events.js';
import { kindOfResource } from '../history/extract.js';
import { Recorder } from '../history/recorder.js';
import { RequestLog } from '../history/request-log.js';
import { historyFile } from '../history/saved-run.js';
import { Secrets } from '../history/secrets.js';
import { HistoryWriter } from '../history/writer.js';
import { KubeClient } from '../kube/client.js';
import { isWrite, requestInfo } from '../kube/request-info.js';
import type { Connection } from '../kube/transport.js';
import { removeTree } from '../system/scratch.js';
import { removeObjects } from './clean-up.js';
import type { RoleProcess } from './role-process.js';
import type { Stage } from './stage.js';
import { Waits } from './waits.js';

/** A client whose writes are recorded under an actor's name, and show in the live view by the time they return. */
class ActorClient extends KubeClient {
  constructor(
    private readonly rig: Rig,
    actor: string,
  ) {
    super(rig.client.connection, async ({ method, path, status, reply }) => {
      const info = requestInfo(method, path);
      if (!info || !isWrite(info.verb)) return;
      const rv = rig.requests.record({ actor, harness: true, info, status, reply: () => reply });
      const kind = kindOfResource(info.resource);
      // The reply to a deletion may carry a version that no watch event does.
      if (kind && rv !== undefined && info.verb !== 'delete') await rig.recorder.shows(kind, rv);
    });
  }

  override async send<T>(method: string, path: string, body?: unknown, accept?: string): Promise<T> {
    this.rig.requests.assertOpen();
    return this.rig.requests.writes.track(super.send<T>(method, path, body, accept));
  }
}

/** The instruments of one scenario: history, watches, proxy and waits. */
export class Rig {
  readonly secrets = new Secrets();
  readonly history: HistoryWriter;
  readonly requests: RequestLog;
  /** Its requests are not recorded. */
  readonly client: KubeClient;
  readonly recorder: Recorder;
  readonly proxy: FaultProxy;
  readonly waits: Waits;
  readonly processes: RoleProcess[] = [];
  private readonly stopper = new AbortController();
  private readonly cleanUps: (() => unknown)[] = [];
  private readonly folders: string[] = [];
  private synced = 0;

  constructor(
    readonly stage: Stage,
    connection: Connection,
    header: Header,
    announce: (goal: string) => void,
  ) {
    for (const player of Object.values(stage.cast)) player.secrets.forEach((secret) => this.secrets.add(secret));
    mkdirSync(stage.folder, { recursive: true });
    this.history = new HistoryWriter(join(stage.folder, historyFile), header, this.secrets, (message) =>
      this.stop(message),
    );
    this.requests = new RequestLog(this.history);
    this.client = new KubeClient(connection);
    this.recorder = new Recorder(this.client, this.history, this.secrets);
    this.proxy = new FaultProxy(connection, stage.certificate, this.requests, this.secrets, () => this.waits.wake());
    const { history, stopped } = this;
    this.waits = new Waits({
      history,
      stopped,
      announce,
      sync: () => this.sync(),
      stop: (reason) => this.stop(reason),
    });
    this.recorder.onFactChange(() => this.waits.wake());
  }

  /** Aborts, with the reason as text, when the scenario must not go on. */
  get stopped(): AbortSignal {
    return this.stopper.signal;
  }

  stop(reason: string): void {
    this.stopper.abort(reason);
  }

  async start(): Promise<void> {
    await Promise.all([this.recorder.start(), this.proxy.start()]);
  }

  as(actor: string): KubeClient {
    return new ActorClient(this, actor);
  }

  /** A scratch folder that goes with the scenario. */
  folder(name: string): string {
    const folder = this.stage.scratch.folder(name);
    this.folders.push(folder);
    return folder;
  }

  onClose(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  /** Work of the harness that nobody awaits. If it breaks, the history says so. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.stopped.aborted || this.history.trouble(error));
  }

  async sync(): Promise<number> {
    const rv = await this.recorder.catchUp();
    await this.requests.writes.settled();
    this.synced = Math.max(this.synced, rv);
    this.history.record({ type: 'sync', rv: this.synced });
    return rv;
  }

  /** Ends all that the scenario started, and says whether the cluster is fit for the next one. */
  async close(): Promise<boolean> {
    this.history.close();
    this.stop('the scenario is over');
    const lastWrites = this.requests.close();
    await Promise.allSettled(this.cleanUps.map(async (cleanUp) => await cleanUp()));
    this.proxy.stop();
    await lastWrites;
    this.recorder.stop();
    this.folders.forEach(removeTree);
    const sound = this.history.events.at(-1)?.type === 'end';
    const clean = sound && (await removeObjects(this.client, this.requests.created));
    this.client.connection.agent.destroy();
    return clean;
  }
}
