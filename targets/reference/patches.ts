// One merge patch, in the other forms that the API server takes.
import type { Kind } from '../../helpers/kube/kinds.js';
import type { KubeObject } from '../../helpers/kube/objects.js';

export function merged(base: unknown, patch: unknown): unknown {
  if (typeof patch !== 'object' || patch === null || Array.isArray(patch)) return patch;
  const result: Record<string, unknown> = { ...(base as object | undefined) };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (value !== undefined) result[key] = merged(result[key], value);
  }
  return result;
}

/** The version of the object as it was seen makes the write a conditional one. */
export function asJsonPatch(seen: KubeObject, patch: object): object[] {
  const after = merged(seen, patch) as Record<string, unknown>;
  const fields = [...new Set(['metadata', ...Object.keys(patch)])];
  return fields.map((field) => ({ op: 'add', path: `/${field}`, value: after[field] }));
}

/** What a manager leaves out of its next write is removed, so each set of fields has a manager of its own. */
export function asApplied(kind: Kind, seen: KubeObject, patch: object): { manager: string; body: object } {
  const { metadata, spec } = patch as Partial<KubeObject> & { spec?: Record<string, unknown> };
  const fields = [...Object.keys(patch), ...Object.keys(metadata?.annotations ?? {}), ...Object.keys(spec ?? {})];
  const { name, resourceVersion, uid } = seen.metadata;
  return {
    manager: `reference-${fields.map((field) => field.split('/').at(-1)).join('-')}`,
    body: {
      apiVersion: kind.apiVersion,
      kind: kind.kind,
      ...patch,
      ...(spec?.unschedulable === null && { spec: { ...spec, unschedulable: false } }),
      metadata: { ...metadata, name, resourceVersion, uid },
    },
  };
}
