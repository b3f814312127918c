import { z } from 'zod';
import { verbs } from '../kube/request-info.js';
import { type Facts, factSchemas, type KindName } from './facts.js';

export const historyVersion = 1;

export const roles = ['controller', 'daemon', 'operator', 'windows'] as const;
export type Role = (typeof roles)[number];

export const levels = ['core', 'extended'] as const;
export type Level = (typeof levels)[number];

export const effects = ['timeout-before-commit', 'timeout-after-commit', 'reset', 'throttle', 'error', 'hold'] as const;
export type Effect = (typeof effects)[number];

export const timingSchema = z.object({ settleMs: z.number(), progressMs: z.number() });
export type Timing = z.infer<typeof timingSchema>;

export const headerSchema = z.object({
  format: z.literal('nlc-history'),
  version: z.literal(historyVersion),
  scenario: z.object({
    id: z.string(),
    title: z.string(),
    level: z.enum(levels),
    judges: z.array(z.string()),
    /** Liveness requirements that it can fail, and not pass. */
    watches: z.array(z.string()).optional(),
  }),
  startedAt: z.string(),
  seed: z.number(),
  cluster: z.object({ kind: z.string(), version: z.string() }),
  roles: z.partialRecord(
    z.enum(roles),
    z.object({ playedBy: z.enum(['target', 'reference', 'harness']), command: z.array(z.string()).optional() }),
  ),
  timing: timingSchema,
  /** By requirement: who else could have broken it here, which makes a failure inconclusive. */
  doubts: z.record(z.string(), z.string()).optional(),
  limits: z.object({ nodes: z.number(), waitCapMs: z.number() }),
});
export type Header = z.infer<typeof headerSchema>;

const waitCapInProgressLimits = 30;

/** A wait ends after `waitCapMs` even while it makes progress. `scale` stretches that for a large cluster. */
export function newHeader(
  about: Pick<Header, 'scenario' | 'seed' | 'cluster' | 'roles' | 'timing'>,
  nodes: number,
  scale = 1,
): Header {
  const limits = { nodes, waitCapMs: about.timing.progressMs * waitCapInProgressLimits * scale };
  return { format: 'nlc-history', version: historyVersion, startedAt: new Date().toISOString(), ...about, limits };
}

const text = z.string().optional();
/** `seq` counts the events of a history from 0. `ms` is for people only: no verdict depends on it. */
const stamp = { seq: z.number(), ms: z.number() };
/** A resourceVersion, which places the event among the changes of all objects. */
const rv = z.number();

const objectEvent = z
  .object({
    ...stamp,
    type: z.literal('object'),
    rv,
    kind: z.enum(Object.keys(factSchemas) as KindName[]),
    key: z.string(),
    /** Null once the object is gone. */
    facts: z.custom<Facts | null>(),
  })
  .refine(
    ({ kind, facts }) => facts === null || factSchemas[kind].safeParse(facts).success,
    'the facts do not fit the kind',
  );

const requestEvent = z.object({
  ...stamp,
  type: z.literal('request'),
  /** A role, or one of the harness's parties such as `admin` or `kubelet`. */
  actor: z.string(),
  /** Made by the harness, not through the proxy. */
  harness: z.boolean().optional(),
  /** Not seen, but inferred from the change that it made on a live cluster. */
  inferred: z.boolean().optional(),
  verb: z.enum(verbs),
  resource: z.string(),
  subresource: text,
  key: text,
  fieldSelector: text,
  /** The API server's answer, even one that a fault dropped. Absent when the request never reached it. */
  status: z.number().optional(),
  rv: rv.optional(),
  /** The fault that hit the request. */
  fault: z.object({ id: z.number(), effect: z.enum(effects), field: text }).optional(),
});

const faultEvent = z.object({
  ...stamp,
  type: z.literal('fault'),
  id: z.number(),
  phase: z.enum(['armed', 'fired', 'ended']),
  description: z.string(),
  /** A correct target may never use the mechanism. */
  optional: z.boolean(),
});

const processEvent = z.object({
  ...stamp,
  type: z.literal('process'),
  role: z.enum(roles),
  node: text,
  /** `exited` is the process's own doing, `stopped` the scenario's. */
  what: z.enum(['started', 'exited', 'stopped']),
  /** The log file, the exit status, or why it was stopped. */
  detail: z.string(),
  rv: rv.optional(),
});

const hostEvent = z.object({
  ...stamp,
  type: z.literal('host'),
  node: z.string(),
  what: z.enum(['boot', 'command', 'files', 'login', 'ssh', 'health', 'signal', 'shutdown', 'inspection']),
  detail: z.string(),
  effect: z.enum(['read', 'change', 'reboot', 'unknown']).optional(),
  /** Reads go without, since placing an event costs a request. */
  rv: rv.optional(),
  /** Files changed at some time between this version and `rv`. */
  since: rv.optional(),
  /** At the first boot only. */
  os: text,
  /** The key of an SSH login that was let in. */
  keyHash: text,
  found: z
    .object({ image: z.string(), kernelArguments: z.array(z.string()), files: z.record(z.string(), z.string()) })
    .optional(),
});

const expiryEvent = z.object({
  ...stamp,
  type: z.literal('expiry'),
  rv,
  goal: z.string(),
  state: z.string(),
  waitedMs: z.number(),
  /** Faults and holds that were still in force. With any, the expiry is not the target's fault. */
  held: z.array(z.string()),
});

/** The scenario stood still for `timing.settle` between these two versions. */
const settledEvent = z.object({ ...stamp, type: z.literal('settled'), since: rv, rv });

/** Every change up to `rv`, and the request that made it, is in the history by now. */
const syncEvent = z.object({ ...stamp, type: z.literal('sync'), rv });

/** The harness or a stand-in broke. Nothing after the last sync before it is judged. */
const troubleEvent = z.object({ ...stamp, type: z.literal('trouble'), message: z.string() });

const endEvent = z.object({ ...stamp, type: z.literal('end'), stoppedEarly: text });

export const eventSchema = z.discriminatedUnion('type', [
  objectEvent,
  requestEvent,
  faultEvent,
  processEvent,
  hostEvent,
  expiryEvent,
  settledEvent,
  syncEvent,
  troubleEvent,
  endEvent,
]);

export type HistoryEvent = z.infer<typeof eventSchema>;
export type EventOf<T extends HistoryEvent['type']> = Extract<HistoryEvent, { type: T }>;

type WithoutStamp<E> = E extends unknown ? Omit<E, 'seq' | 'ms'> : never;
export type EventDraft = WithoutStamp<HistoryEvent>;
