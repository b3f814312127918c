// The `dialect` field of a target file. Whether its names fit together is checked in dialect.ts.
import { z } from 'zod';
import { selectorSchema } from '../helpers/history/facts.js';
import { object, word } from './schema-parts.js';

const oneOrMore = <T extends z.ZodType>(one: T, error: string): z.ZodType<z.infer<T> | z.infer<T>[]> =>
  z.union([one, z.array(one).min(1)], { error });
const name = z.string().min(1);
const of = name.optional().describe('A name under objects. The Node itself by default.');

const place = {
  of,
  annotation: name.optional(),
  label: name.optional(),
  field: name.optional().describe('A path such as status.phase.'),
};

const test = z.strictObject({
  ...place,
  finalizer: name.optional(),
  taint: name.optional().describe('The key of a taint. Its value here is the effect.'),
  condition: name.optional().describe('The type of a condition. Its value here is the status.'),
  is: oneOrMore(word, 'expected a value, or a list of values').optional(),
  isNot: oneOrMore(word, 'expected a value, or a list of values').optional(),
  contains: name.optional(),
  present: z.boolean().optional(),
});
export type TestEntry = z.infer<typeof test>;

const testHint = 'a test such as { annotation: example.com/state, is: Drained }';
const allOf = oneOrMore(test, `expected ${testHint}, or a list of tests`);
const predicate = z.union([test, z.array(test).min(1), z.strictObject({ any: z.array(allOf).min(1) })], {
  error: `expected ${testHint}, a list of tests that all hold, or { any: [...] }`,
});
export type PredicateEntry = z.infer<typeof predicate>;

const values = z.record(z.string(), word.nullable());
const write = z.strictObject({
  of,
  annotations: values.optional().describe('null removes one.'),
  labels: values.optional(),
  fields: z.record(z.string(), z.unknown()).optional().describe('By path, such as spec.drain.'),
  create: name.optional().describe('A name under objects.'),
  delete: name.optional(),
});
export type WriteEntry = z.infer<typeof write>;
const writes = oneOrMore(
  write,
  'expected a write such as { annotations: { example.com/drain: wanted } }, or a list of writes',
);

export const dialectSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[\w.-]+$/, 'expected a short name such as my-operator')
    .optional()
    .describe("The target's name by default."),
  node: z
    .strictObject({ annotations: z.record(z.string(), word).optional(), labels: z.record(z.string(), word).optional() })
    .optional()
    .describe('What each Node has from the start.'),
  objects: z
    .record(z.string(), object)
    .optional()
    .describe('By a name of your choice. One with ${nodeName} in its metadata.name is made for each node.'),
  operatorMakes: z.array(name).optional().describe('Objects that nlc only watches.'),
  request: writes.optional().describe('Asks for a drain.'),
  release: writes.optional().describe('Gives the node back.'),
  admitted: predicate.optional().describe('The node counts against the limit.'),
  permitted: predicate
    .optional()
    .describe('The node may go on with its work. By default that is drained, or else admitted.'),
  drained: predicate.optional().describe('The operator says that the node is cordoned and empty.'),
  restored: predicate.optional().describe('The operator says that it has served the release.'),
  limit: z
    .union(
      [
        z.int().min(1),
        z.strictObject({
          ...place,
          nodes: z.int().min(1).optional().describe('A fixed limit, in place of an annotation, label or field.'),
          counts: z
            .enum(['admitted', 'unavailable'])
            .optional()
            .describe('unavailable also counts NotReady and cordoned nodes.'),
          percentages: z.boolean().optional().describe('It takes a share of all nodes, and rounds down.'),
        }),
      ],
      { error: 'expected a number from 1, or a mapping such as { of: policy, field: spec.maxUnavailable }' },
    )
    .optional()
    .describe('How many nodes may be out at once.'),
  spares: z
    .strictObject({ namespaces: z.array(name).optional(), selector: selectorSchema.strict().optional() })
    .optional()
    .describe('Pods that may stay in a drain, beside DaemonSet, mirror and finished ones.'),
  promises: z.array(name).optional().describe('The extended requirements that the project promises. All by default.'),
});
export type DialectEntry = z.infer<typeof dialectSchema>;
