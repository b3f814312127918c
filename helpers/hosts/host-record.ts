import type { Recording } from '../harness/recording.js';
import type { EventOf } from '../history/events.js';
import type { FileTree } from './file-tree.js';

export type HostEventDraft = Omit<EventOf<'host'>, 'seq' | 'ms' | 'type' | 'node'>;

const longestDetail = 400;

/** Writes what happens on one host to the history, each thing with its place among the cluster's changes. */
export class HostRecord {
  private scannedAt = 0;
  private scans: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly recording: Pick<Recording, 'history' | 'recorder' | 'secrets' | 'waits'>,
    readonly node: string,
  ) {}

  note(event: HostEventDraft): void {
    const detail = this.recording.secrets.scrub(event.detail).slice(0, longestDetail);
    this.recording.history.record({ type: 'host', node: this.node, ...event, detail });
    this.recording.waits.wake();
  }

  /** The caller keeps the thing from going on until this resolves, so the version is exact. */
  async place(event: HostEventDraft): Promise<void> {
    this.note({ ...event, rv: await this.recording.recorder.position() });
  }

  /** Someone other than the daemon changes the host. `edit` runs between two scans, and the second is not recorded. */
  async byHand(tree: FileTree, event: HostEventDraft, edit: () => void): Promise<void> {
    await this.compare(tree);
    return this.inTurn(async () => {
      await this.place(event);
      edit();
      tree.scan();
    });
  }

  /** A file changed at some time between the start of the last scan and the end of this one. */
  compare(tree: FileTree): Promise<void> {
    return this.inTurn(async () => {
      const [since, startedAt] = [this.scannedAt, await this.recording.recorder.position()];
      const paths = tree.scan();
      this.scannedAt = startedAt;
      if (since > 0 && paths.length > 0)
        await this.place({ what: 'files', effect: 'change', since, detail: paths.join(', ') });
    });
  }

  private inTurn(scan: () => Promise<void>): Promise<void> {
    const done = this.scans.then(scan);
    this.scans = done.catch(() => undefined);
    return done;
  }
}
