import { isDeepStrictEqual } from 'node:util';
import type { Effect, Role } from '../history/events.js';
import { effectText } from '../history/narrate.js';
import { type RequestInfo, requestKey, type Verb } from '../kube/request-info.js';

export interface RequestMatch {
  role?: Role;
  verbs: Verb[];
  resource: string;
  /** Any, when absent. */
  subresource?: string;
  key?: string;
  /** A value that the request's field selector asks for. */
  selector?: string;
  /** A recorded fact that the write would change, whether it is a patch, an apply or a PUT. */
  field?: string;
  /** The value that it would change to. */
  to?: unknown;
  /** How that value would begin, where its end is not known beforehand. */
  prefix?: string;
}

/** Plain data, so that a schedule can be saved. */
export interface RequestRule {
  match: RequestMatch;
  effect: Effect;
  /** The first match that it hits. 1 by default. */
  nth?: number;
  /** How many it hits. 1 by default. */
  times?: number | 'until-ended';
  /** A correct target may never send such a request. */
  optional?: boolean;
}

const selectedValues = ({ query }: RequestInfo): string[] =>
  (query.get('fieldSelector') ?? '').split(',').flatMap((term) => /^[^!=]+==?(.*)$/.exec(term)?.[1] ?? []);

/** Everything but the field, which takes a dry run to know. */
export function matchesRequest(match: RequestMatch, role: Role, info: RequestInfo): boolean {
  return (
    (match.role ?? role) === role &&
    match.verbs.includes(info.verb) &&
    match.resource === info.resource &&
    (match.subresource ?? info.subresource) === info.subresource &&
    (match.key ?? requestKey(info)) === requestKey(info) &&
    (match.selector === undefined || selectedValues(info).includes(match.selector)) &&
    !info.query.has('dryRun')
  );
}

/** `changes` holds the facts that a write changes, with their new values. */
export function matchesChanges(
  { field, to, prefix = '' }: Pick<RequestMatch, 'field' | 'to' | 'prefix'>,
  changes: ReadonlyMap<string, unknown>,
): boolean {
  if (!field) return true;
  const value = changes.get(field);
  return changes.has(field) && (to === undefined || isDeepStrictEqual(value, to)) && String(value).startsWith(prefix);
}

export function describeRule({ match, effect }: RequestRule): string {
  const value = match.prefix ? `${match.prefix}…` : JSON.stringify(match.to);
  const change = match.field && (value ? `${match.field} = ${value}` : match.field);
  const resource = [match.resource, match.subresource].filter(Boolean).join('/');
  const request = [match.verbs.join(' or '), resource, match.key, match.selector, change];
  return `${request.filter(Boolean).join(' ')}: ${effectText[effect]}`;
}
