// An API server's cache forgets all past changes when it restarts, or when a CRD is edited. etcd keeps them for five
// minutes at least, and a list at an exact version reads them from there.
import pMap from 'p-map';
import { hasStatus, type KubeClient } from './client.js';
import { collectionPath, type Kind } from './kinds.js';
import { keyOf, type KubeList, type KubeObject, versionOf } from './objects.js';

/** A copy of one kind that is right as of `version`. */
export interface StaleCopy<T extends KubeObject> {
  kind: Kind<T>;
  query: Record<string, string>;
  version: number;
  objects: ReadonlyMap<string, T>;
}

export interface MissedChange<T> {
  /** For a deletion, the last state, under the version of the deletion. */
  object: T;
  /** What it did to the number of objects. */
  step: -1 | 0 | 1;
}

// Each read is small, but the cluster is someone's, and has just had a restart.
const mostReads = 5000;
const gently = { concurrency: 4 };

class OutOfReach extends Error {}

/** For `.catch`. Any other error may pass, and is worth another try. */
function unlessOutOfReach(error: unknown): undefined {
  if (!(error instanceof OutOfReach) && !hasStatus(error, 400, 410, 422)) throw error;
}

const exactly = (version: number): Record<string, string> => ({
  resourceVersion: String(version),
  resourceVersionMatch: 'Exact',
});

export const atVersion = <T extends KubeObject>(object: T, version: number): T => ({
  ...object,
  metadata: { ...object.metadata, resourceVersion: String(version) },
});

/** The objects that are not in the list as they are in the copy, each with what it was and what it is. */
export function differences<T extends KubeObject>({ objects }: StaleCopy<T>, list: KubeList<T>): [was?: T, is?: T][] {
  const listed = new Map(list.items.map((object) => [keyOf(object), object]));
  return [...new Set([...objects.keys(), ...listed.keys()])]
    .map((key): [T?, T?] => [objects.get(key), listed.get(key)])
    .filter(([was, is]) => was?.metadata.resourceVersion !== is?.metadata.resourceVersion);
}

/** Goes back from what an object is to what it was, a version at a time. */
async function changesBetween<T extends KubeObject>(
  [was, is]: [T?, T?],
  [since, until]: [number, number],
  read: (version: number) => Promise<T | undefined>,
): Promise<MissedChange<T>[]> {
  const changes: MissedChange<T>[] = [];
  for (let [now, version] = [is, until]; now?.metadata.resourceVersion !== was?.metadata.resourceVersion;) {
    if (now) {
      if (versionOf(now) <= since) throw new OutOfReach();
      version = versionOf(now) - 1;
      const before = await read(version);
      changes.push({ object: now, step: before ? 0 : 1 });
      now = before;
      continue;
    }
    // A deletion leaves no version behind, so it is searched for.
    let [present, absent, last] = [since, version, was as T];
    while (absent - present > 1) {
      const middle = Math.floor((present + absent) / 2);
      const object = await read(middle);
      if (object) [present, last] = [middle, object];
      else absent = middle;
    }
    changes.push({ object: atVersion(last, absent), step: -1 });
    [now, version] = [last, present];
  }
  return changes;
}

/** Every change, in order, of the objects that are in the copy or in the list. Undefined when they cannot be had. */
export async function missedChanges<T extends KubeObject>(
  client: KubeClient,
  copy: StaleCopy<T>,
  list: KubeList<T>,
): Promise<MissedChange<T>[] | undefined> {
  let reads = 0;
  const changesOf = ([was, is]: [T?, T?]): Promise<MissedChange<T>[]> => {
    const { name, namespace } = ((was ?? is) as T).metadata;
    const fieldSelector = [copy.query.fieldSelector ?? [], `metadata.name=${name}`].flat().join();
    return changesBetween([was, is], [copy.version, versionOf(list)], async (version) => {
      if ((reads += 1) > mostReads) throw new OutOfReach();
      const query = new URLSearchParams({ ...copy.query, fieldSelector, ...exactly(version) }).toString();
      return (await client.send<KubeList<T>>('GET', `${collectionPath(copy.kind, namespace)}?${query}`)).items[0];
    });
  };
  const changes = await pMap(differences(copy, list), changesOf, gently).catch(unlessOutOfReach);
  return changes?.flat().sort((a, b) => versionOf(a.object) - versionOf(b.object));
}

/**
 * Whether no further object came and went. One version is one write, so such an object shows in the count at some
 * version. The server counts only for a query with no selector.
 */
export async function areAllChanges<T extends KubeObject>(
  client: KubeClient,
  { kind, query, version: since, objects }: StaleCopy<T>,
  until: number,
  changes: MissedChange<T>[],
): Promise<boolean> {
  if (Object.keys(query).length > 0 || until < since || until - since > mostReads) return false;
  const steps = new Map(changes.map(({ object, step }) => [versionOf(object), step]));
  let count = objects.size;
  const expected = Array.from({ length: until - since }, (_, index) => (count += steps.get(since + 1 + index) ?? 0));
  const compare = async (wanted: number, index: number): Promise<void> => {
    const { items, metadata } = await client.listMetadata(kind, { limit: '1', ...exactly(since + 1 + index) });
    const rest = metadata.remainingItemCount ?? (metadata.continue ? NaN : 0);
    if (items.length + rest !== wanted) throw new OutOfReach();
  };
  return (await pMap(expected, compare, gently).catch(unlessOutOfReach)) !== undefined;
}
