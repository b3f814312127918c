import type { Ignition, IgnitionFile, IgnitionUnit } from '../../../helpers/openshift/objects.js';
import { has } from '../defects.js';

/** Entries with one name become one, in the place of the first. */
function mergedBy<T extends object>(
  entries: T[],
  name: (entry: T) => string,
  merge: (old: T, next: T) => Partial<T> = () => ({}),
): T[] {
  const merged = new Map<string, T>();
  for (const entry of entries) {
    const old = merged.get(name(entry));
    merged.set(name(entry), old ? { ...old, ...entry, ...merge(old, entry) } : entry);
  }
  return [...merged.values()];
}

// A file's source and its compression belong together.
const mergeFile = (old: IgnitionFile, next: IgnitionFile): Partial<IgnitionFile> =>
  has('inherit-compression') ? { contents: { ...old.contents, ...next.contents } } : {};

function mergeUnit(old: IgnitionUnit, next: IgnitionUnit): Partial<IgnitionUnit> {
  if (has('replace-whole-unit')) return { contents: next.contents, enabled: next.enabled };
  return { dropins: mergedBy([...(old.dropins ?? []), ...(next.dropins ?? [])], ({ name }) => name) };
}

/** A later config wins, field by field. */
export function mergeIgnition(configs: Partial<Ignition>[]): Ignition {
  const files = configs.flatMap(({ storage }) => storage?.files ?? []);
  const units = configs.flatMap(({ systemd }) => systemd?.units ?? []);
  const keys = configs.flatMap(({ passwd }) => passwd?.users ?? []).flatMap((user) => user.sshAuthorizedKeys ?? []);
  return {
    ignition: { version: has('omit-ignition-version') ? '' : '3.2.0' },
    storage: { files: mergedBy(files, ({ path }) => path, mergeFile) },
    systemd: { units: mergedBy(units, ({ name }) => name, mergeUnit) },
    passwd: { users: keys.length > 0 ? [{ name: 'core', sshAuthorizedKeys: [...new Set(keys)] }] : [] },
  };
}
