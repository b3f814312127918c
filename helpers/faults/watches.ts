import type { IncomingMessage } from 'node:http';
import type { Writable } from 'node:stream';
import { type KubeObject, versionOf } from '../kube/objects.js';
import { linesOf } from '../kube/transport.js';
import { Fault, type FaultContext } from './fault.js';

/** Keeps the events of one resource from the target, so that its cache falls behind. Its reads stay live. */
export class WatchHold extends Fault {
  private through = 0;
  private waiting: (() => void)[] = [];

  constructor(
    context: FaultContext,
    readonly resource: string,
  ) {
    super(context, `watch ${resource}: held`, { optional: true, lasting: true, onWatch: true });
  }

  /** Lets the events up to a version pass, and keeps the later ones. */
  deliverThrough(rv: number): void {
    this.through = rv;
    this.waiting.splice(0).forEach((wake) => wake());
  }

  override end(): void {
    super.end();
    this.deliverThrough(Infinity);
  }

  async admit(line: string): Promise<void> {
    const { object } = JSON.parse(line) as { object: KubeObject };
    while (versionOf(object) > this.through) {
      this.fire();
      await new Promise<void>((wake) => this.waiting.push(wake));
    }
  }
}

/** The target's open watches. */
export class Watches {
  readonly holds: WatchHold[] = [];
  private readonly open = new Set<{ resource: string; cut(): void }>();

  /** Ends the watches of a resource as a lost connection would, and returns how many there were. */
  cut(resource: string): number {
    const watches = [...this.open].filter((watch) => watch.resource === resource);
    for (const watch of watches) watch.cut();
    return watches.length;
  }

  /** Rejects when the watch is cut, even while an event is held. A watch that `lists` begins with a read, which no hold keeps. */
  relay(resource: string, upstream: IncomingMessage, client: Writable, lists = false): Promise<void> {
    return new Promise((resolve, reject) => {
      const watch = {
        resource,
        cut: (): void => {
          this.open.delete(watch);
          upstream.destroy();
          reject(new Error('the watch was cut'));
        },
      };
      this.open.add(watch);
      this.copy(resource, upstream, client, lists)
        .finally(() => this.open.delete(watch))
        .then(resolve, reject);
    });
  }

  private async copy(resource: string, upstream: IncomingMessage, client: Writable, lists: boolean): Promise<void> {
    let [closed, listing] = [false, lists];
    client.on('close', () => (closed = true));
    for await (const line of linesOf(upstream)) {
      if (listing) listing = (JSON.parse(line) as { type: string }).type !== 'BOOKMARK';
      else for (const hold of this.holds) if (hold.resource === resource && !hold.over) await hold.admit(line);
      if (closed) return;
      if (!client.write(`${line}\n`)) await drained(client);
    }
    client.end();
  }
}

function drained(client: Writable): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      client.off('drain', done).off('close', done);
      resolve();
    };
    client.on('drain', done).on('close', done);
  });
}
