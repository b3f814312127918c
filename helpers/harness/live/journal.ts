import { z } from 'zod';
import { parseStored } from '../../history/reader.js';
import { applyObject } from '../../kube/apply.js';
import type { KubeClient } from '../../kube/client.js';
import { configMaps, type Kind, objectPath, secrets } from '../../kube/kinds.js';
import { type ConfigMap, keyOf, type KubeObject } from '../../kube/objects.js';
import type { ProxySettings } from '../../openshift/objects.js';
import { secretText } from '../../openshift/ssh-keys.js';
import { InFlight } from '../../system/in-flight.js';

const journalVersion = 1;
/** It is on every cluster, and needs no undoing. */
export const liveNamespace = 'default';
const metadata = { name: 'nlc-journal', namespace: liveNamespace };
export const journalKey = keyOf({ metadata });
export const runLabel = 'nlc.invalid/run';

const entrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('created'), kind: z.string(), path: z.string() }),
  /** `config` is the pool's target before the pause. */
  z.object({ type: z.literal('paused'), pool: z.string(), config: z.string() }),
  /** The values are in the Secret of the journal's name, since they may hold passwords. */
  z.object({ type: z.literal('proxy') }),
]);
const journalSchema = z.object({
  format: z.literal('nlc-journal'),
  version: z.literal(journalVersion),
  run: z.string(),
  entries: z.array(entrySchema),
});

const settings = z.object({ httpProxy: z.string().optional(), httpsProxy: z.string().optional() });
const proxySchema = z.object({ original: settings, written: z.array(settings) });

export type Entry = z.infer<typeof entrySchema>;
export type ProxyUrls = Pick<ProxySettings, 'httpProxy' | 'httpsProxy'>;

export const sameUrls = (a: ProxyUrls | null | undefined, b: ProxyUrls | null | undefined): boolean =>
  (a?.httpProxy ?? '') === (b?.httpProxy ?? '') && (a?.httpsProxy ?? '') === (b?.httpsProxy ?? '');

const configMapOf = (run: string, entries: Entry[]): ConfigMap => ({
  metadata,
  data: { journal: JSON.stringify({ format: 'nlc-journal', version: journalVersion, run, entries }) },
});

/** What a live run has changed, or is about to. It is kept in the cluster, so that any machine can undo it. */
export class Journal {
  private readonly changes = new InFlight();

  private constructor(
    private readonly client: KubeClient,
    readonly run: string,
    public entries: Entry[],
    /** By the cluster's clock. */
    readonly begunAt: string,
  ) {}

  static async begin(client: KubeClient, run: string): Promise<Journal> {
    const stored = await client.create(configMaps, configMapOf(run, []));
    return new Journal(client, run, [], stored.metadata.creationTimestamp ?? '');
  }

  static async find(client: KubeClient): Promise<Journal | undefined> {
    const stored = await client.find(configMaps, journalKey);
    if (!stored) return undefined;
    const { run, entries } = parseStored(
      journalSchema,
      stored.data?.journal ?? '',
      `The ConfigMap ${journalKey}`,
      journalVersion,
    );
    return new Journal(client, run, entries, stored.metadata.creationTimestamp ?? '');
  }

  async add(entry: Entry): Promise<void> {
    this.entries.push(entry);
    await this.save();
  }

  async strike(entry: Entry): Promise<void> {
    this.entries = this.entries.filter((other) => other !== entry);
    await this.save();
  }

  /** The label lets the undo tell the object from a later one of the same name. */
  async create<T extends KubeObject>(writer: KubeClient, kind: Kind<T>, object: NoInfer<T>): Promise<void> {
    await this.add({ type: 'created', kind: kind.kind, path: objectPath(kind, keyOf(object)) });
    const labels = { ...object.metadata.labels, [runLabel]: this.run };
    await writer.create(kind, { ...object, metadata: { ...object.metadata, labels } });
  }

  async proxyRecord(): Promise<z.infer<typeof proxySchema> | undefined> {
    const stored = await this.client.find(secrets, journalKey);
    return stored && parseStored(proxySchema, secretText(stored, 'proxy'), `The Secret ${journalKey}`);
  }

  async noteProxy(current: ProxyUrls, next: ProxyUrls): Promise<void> {
    if (!this.entries.some(({ type }) => type === 'proxy')) await this.add({ type: 'proxy' });
    const { original, written } = (await this.proxyRecord()) ?? { original: current, written: [] };
    await applyObject(
      this.client,
      { metadata, stringData: { proxy: JSON.stringify({ original, written: [...written, next] }) } },
      secrets,
    );
  }

  async close(): Promise<void> {
    await this.client.delete(secrets, journalKey);
    await this.client.delete(configMaps, journalKey);
  }

  /** Waits for the changes that a stopped scenario still has under way. */
  quiet(): Promise<void> {
    return this.changes.settled();
  }

  private async save(): Promise<void> {
    await this.changes.track(this.client.patch(configMaps, journalKey, configMapOf(this.run, this.entries)));
  }
}
