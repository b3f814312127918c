import { types } from 'node:util';
import { z } from 'zod';
import { needs } from '../../helpers/harness/env.js';
import { dialectNeeds } from '../../helpers/history/dialect.js';
import { levels, roles } from '../../helpers/history/events.js';
import { catalogueVersion } from '../../helpers/history/saved-run.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import type { Consent, LiveNeed } from '../../helpers/verdicts/requirement.js';
import type { Suite } from '../../helpers/world/scenario.js';
import { moves } from '../../helpers/world/workload.js';

// A scenario's id becomes the name of a folder and of a file.
const maxIdLength = 200;

const oneOf = (values: readonly string[]): z.ZodType => z.enum(values, `must be one of ${values.join(', ')}`);
const id = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]*\/[a-z0-9-]+$/, 'must be SUITE/NAME, in lower-case letters, digits and hyphens')
  .max(maxIdLength, `must be at most ${maxIdLength} characters`);
const aFunction = z.custom((value) => typeof value === 'function', 'must be a function');

const consent = oneOf(['proxy', 'key'] satisfies Consent[]);
const inDialects = z.array(oneOf(dialectNeeds), 'must be a list').optional();

const requirement = z.strictObject({
  id,
  level: oneOf(levels),
  role: oneOf(roles),
  kind: oneOf(['safety', 'liveness']),
  promise: z.string('must be a sentence').min(1, 'must be a sentence'),
  since: z.int('must be a catalogue version').min(1).max(catalogueVersion).optional(),
  bug: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
  live: z
    .strictObject({
      needs: oneOf(['no-proxy', 'controller-pod', 'windows-set-of-two', 'admission-policy'] satisfies LiveNeed[]),
      watched: z.union([z.literal(true), consent], 'must be true, proxy or key'),
      observed: oneOf(['judged', 'watched']),
      doubt: z.string(),
    })
    .partial()
    .optional(),
  inDialects,
  check: aFunction.refine((check) => !types.isAsyncFunction(check), 'must not be async: it only reads the history'),
});

const fromScenario = 'is missing. Make a scenario with scenario(TITLE, { judges, run })';
const scenario = z.strictObject({
  title: z.string(fromScenario).regex(/[a-z0-9]/i, 'must have a letter from a to z or a digit, to make an id from'),
  id,
  role: oneOf(roles),
  judges: z.array(z.looseObject({ id: z.string() }, 'must be a requirement')).min(1, 'must name a requirement'),
  needs: z.array(oneOf(needs)).optional(),
  inDialects,
  slow: z.boolean().optional(),
  consent: consent.optional(),
  turn: oneOf(['first', 'last']).optional(),
  run: aFunction,
});

const facts = z.strictObject({
  name: id,
  apiVersion: z.string('must be text').regex(/^([a-z0-9.-]+\/[a-z0-9]+|v1)$/, 'must be v1 or GROUP/VERSION'),
  kind: z.string('must be text').regex(/^[A-Z][A-Za-z0-9]*$/, 'must be the name of a kind, such as Node'),
  plural: z.string('is missing. Declare facts with facts({ ... })').regex(/^[a-z][a-z0-9]*$/, 'must be in lower case'),
  namespaced: z.boolean('must be true or false'),
  extract: aFunction,
});

const workload = z.strictObject({
  name: z.string("must be the suite's name"),
  owes: z.partialRecord(
    z.enum(roles),
    z.array(z.looseObject({ id: z.string() }, 'must be a requirement')).min(1, 'must name a requirement'),
  ),
  moves: z.array(oneOf(moves), 'must be a list'),
  prepare: aFunction,
  steps: z
    .array(z.strictObject({ name: z.string('must be text'), run: aFunction }), 'must be a list')
    .min(1, 'must hold a step'),
  converge: aFunction,
});

const suite = z.strictObject({
  name: z.string('must be text').regex(/^[a-z0-9][a-z0-9-]*$/, 'must be lower-case letters, digits and hyphens'),
  requirements: z.array(requirement, 'must be a list'),
  scenarios: z.array(scenario, 'must be a list').min(1, 'must hold a scenario'),
  liveScenarios: z.array(scenario, 'must be a list').optional(),
  workload: workload.optional(),
  facts: z.array(facts, 'must be a list').optional(),
});

export function assertIsSuite(exported: unknown, file: string): asserts exported is Suite {
  if (typeof exported !== 'object' || exported === null || Array.isArray(exported) || !Object.keys(exported).length)
    throw new SetupError(`${file} exports no suite. End it with: export default { name, requirements, scenarios };`);
  const issues = suite.safeParse(exported).error?.issues ?? [];
  // A misspelt field also leaves the right one missing, so the misspelling is told first.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) return;
  const [path, message] =
    issue.code === 'unrecognized_keys'
      ? [[...issue.path, ...issue.keys.slice(0, 1)], 'unknown field. Correct it, or remove it']
      : [issue.path, issue.message.replace('Invalid input: ', '')];
  throw new SetupError(`${file}: ${z.core.toDotPath(path)}: ${message}.`);
}
