import type { Kind } from '../kube/kinds.js';
import type { AnyObject, KubeObject } from '../kube/objects.js';

/** What an extractor may use on a value that must reach no file. */
export interface Digester {
  /** Equal for equal values within one history. */
  digest(value: string | Buffer): string;
}

/** Facts that a suite declares about one kind. It also stands for that kind wherever the API client takes one. */
export interface OwnFacts<F extends object = object> extends Kind<AnyObject> {
  /** `suite/name` */
  name: string;
  /** All that the history keeps of an object, as JSON. Undefined leaves the object out. */
  extract(object: AnyObject, secrets: Digester): F | undefined;
}

export const ownFactsName = /^[a-z0-9][a-z0-9-]*\/[a-z0-9-]+$/;

interface Declaration<F, T> extends Pick<OwnFacts, 'name' | 'apiVersion' | 'kind'> {
  /** The kind in lower case and an s, by default. */
  plural?: string;
  namespaced?: boolean;
  extract(object: T, secrets: Digester): F | undefined;
}

export function facts<F extends object, T extends KubeObject = AnyObject>(declaration: Declaration<F, T>): OwnFacts<F> {
  const defaults = { plural: `${String(declaration.kind).toLowerCase()}s`, namespaced: false };
  return { ...defaults, ...(declaration as unknown as Declaration<F, AnyObject>) };
}

export const nameOfKind = (kind: string | OwnFacts): string => (typeof kind === 'string' ? kind : kind.name);

/** As a saved history will give them. The extractor gets a copy, since the harness's actors read the same object. */
export function extractOwnFacts(kind: OwnFacts, object: KubeObject, secrets: Digester): Record<string, unknown> | null {
  const found: unknown = kind.extract(structuredClone(object) as AnyObject, secrets);
  if (found === undefined) return null;
  if (Object.prototype.toString.call(found) !== '[object Object]')
    throw new Error('it must return an object of facts, or undefined');
  return JSON.parse(JSON.stringify(found)) as Record<string, unknown>;
}

/** For a history's header. */
export const namesOf = (declared: readonly OwnFacts[] = []): string[] | undefined =>
  declared.length > 0 ? declared.map(({ name }) => name) : undefined;
