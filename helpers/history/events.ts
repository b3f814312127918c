import { z } from 'zod';
import { verbs } from '../kube/request-info.js';
import { storedDialectSchema } from './dialect.js';
import { rv, stamp, text } from './event-fields.js';
import { type Facts, factSchemas, type KindName } from './facts.js';
import { hostEvent } from './host-event.js';
import { ownFactsName } from './own-facts.js';
import { refusalEvent } from './refusal-event.js';
import { accessEvent, grantEvent } from './rights-events.js';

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
  /** How many times faster the target's clock ran. Absent in real time. */
  clockRate: z.number().optional(),
  /** It was played in real time because these requirements had failed at a faster clock, each for its reason. */
  failedFaster: z.object({ clockRate: z.number(), reasons: z.record(z.string(), z.string()) }).optional(),
  /** By requirement: who else could have broken it here, which makes a failure inconclusive. */
  doubts: z.record(z.string(), z.string()).optional(),
  /** The names of the suites' own facts that it records. */
  facts: z.array(z.string()).optional(),
  /** Absent when the target speaks OpenShift's protocol. */
  dialect: storedDialectSchema.optional(),
  /** Its events have the fields `onWatch`, `dbus` and `busy`. Older ones said those things in their wording alone. */
  marked: z.boolean().optional(),
  limits: z.object({ nodes: z.number(), waitCapMs: z.number() }),
});
export type Header = z.infer<typeof headerSchema>;

const waitCapInProgressLimits = 30;

/** A wait ends after `waitCapMs` even while it makes progress. `scale` stretches that for a large cluster. */
export function newHeader(
  about: Pick<
    Header,
    'scenario' | 'seed' | 'cluster' | 'roles' | 'timing' | 'facts' | 'dialect' | 'clockRate' | 'failedFaster'
  >,
  nodes: number,
  scale = 1,
): Header {
  const limits = { nodes, waitCapMs: about.timing.progressMs * waitCapInProgressLimits * scale };
  return {
    format: 'nlc-history',
    version: historyVersion,
    startedAt: new Date().toISOString(),
    ...about,
    marked: true,
    limits,
  };
}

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

/** A change of the facts that a suite has declared. */
const ownFactsEvent = z.object({
  ...stamp,
  type: z.literal('facts'),
  rv,
  kind: z.string().regex(ownFactsName),
  key: z.string(),
  facts: z.record(z.string(), z.unknown()).nullable(),
  /** What the suite's extractor threw. The facts of this kind are then unknown. */
  error: text,
});

const requestEvent = z.object({
  ...stamp,
  type: z.literal('request'),
  /** A role, or one of the harness's actors such as `admin` or `kubelet`. */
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
  /** It holds or cuts a watch, and so leaves no trace in a request. */
  onWatch: z.boolean().optional(),
});

const processEvent = z.object({
  ...stamp,
  type: z.literal('process'),
  role: z.enum(roles),
  node: text,
  /** From 2 on, for the further processes of a role. */
  replica: z.number().optional(),
  /** `exited` is the process's own doing, `stopped` the scenario's. */
  what: z.enum(['started', 'exited', 'stopped']),
  /** The log file, the exit status, or why it was stopped. */
  detail: z.string(),
  rv: rv.optional(),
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
  /** Why no target could have been in time, if so. It is among `held` too. */
  busy: text,
});

/** The scenario stood still for `timing.settle` between these two versions. */
const settledEvent = z.object({ ...stamp, type: z.literal('settled'), since: rv, rv });

/** Every change up to `rv`, and the request that made it, is in the history by now. */
const syncEvent = z.object({ ...stamp, type: z.literal('sync'), rv });

/** The watch on one kind may have missed changes after `since`, up to `rv`. Only `nlc observe` goes on after that. */
const gapEvent = z.object({
  ...stamp,
  type: z.literal('gap'),
  kind: z.string(),
  since: rv,
  rv,
  /** Some object was found changed. Otherwise only one that came and went can have been missed. */
  changed: z.boolean(),
});

/** The target sent a private key somewhere other than its Secret. */
const leakEvent = z.object({ ...stamp, type: z.literal('leak'), actor: z.string(), place: z.string() });

/** The harness or a stand-in broke. Nothing after the last sync before it is judged. */
const troubleEvent = z.object({ ...stamp, type: z.literal('trouble'), message: z.string() });

const endEvent = z.object({ ...stamp, type: z.literal('end'), stoppedEarly: text });

export const eventSchema = z.discriminatedUnion('type', [
  objectEvent,
  ownFactsEvent,
  requestEvent,
  refusalEvent,
  grantEvent,
  accessEvent,
  faultEvent,
  processEvent,
  hostEvent,
  expiryEvent,
  settledEvent,
  syncEvent,
  gapEvent,
  leakEvent,
  troubleEvent,
  endEvent,
]);

export type HistoryEvent = z.infer<typeof eventSchema>;
export type EventOf<T extends HistoryEvent['type']> = Extract<HistoryEvent, { type: T }>;

type WithoutStamp<E> = E extends unknown ? Omit<E, 'seq' | 'ms'> : never;
export type EventDraft = WithoutStamp<HistoryEvent>;
