// What a history keeps of a dialect: all that is needed to read the episodes of a drain from its facts.
import { z } from 'zod';
import { selectorSchema } from './facts.js';

/** Where in an object a test looks. The last two take no name. */
export const sources = [
  'annotation',
  'label',
  'field',
  'finalizer',
  'taint',
  'condition',
  'exists',
  'deleting',
] as const;

const reading = z.object({ of: z.string(), source: z.enum(sources), name: z.string().optional() });
export type Reading = z.infer<typeof reading>;

/** With neither `is` nor `contains`, it holds when there is any value. */
const test = reading.extend({
  is: z.array(z.string()).optional(),
  contains: z.string().optional(),
  negated: z.boolean().optional(),
});
export type Test = z.infer<typeof test>;

/** It holds when all the tests of any one of its lists do. */
const predicate = z.array(z.array(test));
export type Predicate = z.infer<typeof predicate>;

export const storedDialectSchema = z.object({
  name: z.string(),
  /** By the name that tests use. A key with `${nodeName}` stands for one object for each node. */
  objects: z.record(
    z.string(),
    z.object({
      apiVersion: z.string(),
      kind: z.string(),
      plural: z.string(),
      namespaced: z.boolean(),
      key: z.string(),
    }),
  ),
  requested: predicate,
  admitted: predicate.optional(),
  permitted: predicate.optional(),
  drained: predicate.optional(),
  restored: predicate.optional(),
  limit: z.object({ nodes: z.union([z.number(), reading]), counts: z.enum(['admitted', 'unavailable']) }).optional(),
  spares: z.object({ namespaces: z.array(z.string()).optional(), selector: selectorSchema.optional() }).optional(),
});
export type StoredDialect = z.infer<typeof storedDialectSchema>;

/** What a requirement or a scenario may need a dialect to have. OpenShift's protocol has them all. */
export const dialectNeeds = [
  'drained',
  'restored',
  'admitted',
  'limit',
  'settable-limit',
  'counts-unavailable',
] as const;
export type DialectNeed = (typeof dialectNeeds)[number];
