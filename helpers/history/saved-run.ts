import { createHash, randomInt } from 'node:crypto';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { suiteVersion } from '../system/package.js';
import { SetupError } from '../system/setup-error.js';
import { levels, roles } from './events.js';
import type { History } from './history.js';
import { digestOfStored, hasOwnFolder, parseStored, readHistory, readStored } from './reader.js';
import { saidNeedsLab } from './unmarked.js';

const planVersion = 1;
/** Of the built-in requirements. It grows with each release that adds some. */
export const catalogueVersion = 2;
export const planFile = 'run.json';
export const historyFile = 'history.jsonl';
/** Why a live run skips a requirement. */
export const needsLab = 'it needs a lab run';
export const notSelected = 'not selected';
/** What stands in place of a role in the name of a digest that the target file asked for. */
export const furtherFile = 'file';
export const maxShards = 256;

// An id becomes a path, so a plan from a stranger must not lead out of its folder.
const scenarioId = z.string().regex(/^[a-z0-9-]+\/[a-z0-9-]+$/);

const planSchema = z.object({
  format: z.literal('nlc-run'),
  version: z.literal(planVersion),
  suiteVersion: z.string(),
  /** A run that has none is of version 1. */
  catalogueVersion: z.int().min(1).optional(),
  /** Built-in suites that gave way to a suite of the user's with the same name. */
  replacedSuites: z.array(z.string()).optional(),
  startedAt: z.string(),
  seed: z.number(),
  cluster: z.string(),
  /** The arguments that repeat the run, less the selection. */
  again: z.array(z.string()),
  target: z.object({
    name: z.string(),
    identity: z.record(z.string(), z.string()),
    roles: z.array(z.enum(roles)),
    /** The name of its dialect, unless it speaks OpenShift's protocol. */
    dialect: z.string().optional(),
    /** The SHA-256 of each role's program, as `ROLE:FILE` of each argument that is a file, and as `file:PATH` of each further file. */
    digests: z.record(z.string(), z.string()),
    expectedFailures: z.record(z.string(), z.object({ reason: z.string(), scenarios: z.array(z.string()).optional() })),
  }),
  /** The profiles that must be conformant for exit 0. */
  claims: z.array(z.string()).optional(),
  /** What the user chose beyond the target file. A run that lacks this did not record it. */
  settings: z
    .object({
      /** `KEY=VALUE`, with secret values left out. */
      set: z.array(z.string()).optional(),
      only: z.array(z.string()).optional(),
      crds: z.string().optional(),
      /** The SHA-256 of each file of `--suite`, by its name. */
      suites: z.record(z.string(), z.string()).optional(),
      /** No wait could expire, as under a debugger. */
      noDeadlines: z.boolean().optional(),
      /** How many times faster the target's clock ran. Absent in real time. */
      clockRate: z.number().optional(),
      /** The roles that the user started. */
      manual: z.array(z.enum(roles)).optional(),
    })
    .optional(),
  level: z.enum(levels),
  /** Requirements that the user named by id, which count whatever their level. */
  named: z.array(z.string()),
  /** The part of the scenarios that this run plays. */
  shard: z
    .object({ index: z.int().min(1), count: z.int().min(1).max(maxShards), scenarios: z.array(scenarioId) })
    .refine(({ index, count }) => index <= count, 'the index is beyond the count')
    .optional(),
  /** The scenarios that are schedules of an exploration. */
  trials: z
    .record(
      scenarioId,
      z.object({
        /** The path of its file. */
        schedule: z.string(),
        /** By requirement, why the trial leaves it inconclusive. */
        doubts: z.record(z.string(), z.string()).optional(),
        /** The requirements that it failed at a faster clock, and that a replay failed in the same way in real time. */
        confirmed: z.array(z.string()).optional(),
      }),
    )
    .optional(),
  /** For each requirement of the catalogue, its scenarios or why it is skipped. */
  requirements: z.record(
    z.string(),
    z.object({
      scenarios: z.array(scenarioId),
      /** Those of its scenarios that were not selected. */
      leftOut: z.array(scenarioId).optional(),
      skipped: z.string().optional(),
      /** A live run skips it, and a run in the lab would not. */
      needsLab: z.boolean().optional(),
      /** Although it is skipped, a history that shows it broken fails it. */
      watched: z.boolean().optional(),
    }),
  ),
});

/** What a run set out to do. It is written first, so that a history that is missing can be missed. */
export type Plan = z.infer<typeof planSchema>;

export function planOpening(
  seed = randomInt(100_000),
): Pick<Plan, 'format' | 'version' | 'suiteVersion' | 'catalogueVersion' | 'startedAt' | 'seed'> {
  const startedAt = new Date().toISOString();
  return { format: 'nlc-run', version: planVersion, suiteVersion, catalogueVersion, startedAt, seed };
}

export const catalogueVersionOf = (plan: Pick<Plan, 'catalogueVersion'>): number => plan.catalogueVersion ?? 1;

/** Runs that are judged together are held to the newest of their catalogues. */
export const newestCatalogueOf = (runs: readonly { plan: Plan }[]): number =>
  Math.max(1, ...runs.map(({ plan }) => catalogueVersionOf(plan)));

export interface SavedRun {
  folder: string;
  plan: Plan;
  /** By scenario id. */
  histories: Map<string, History>;
  /** The SHA-256 of the plan and of each history and log, by its path inside the folder. */
  digests: Record<string, string>;
  /** The paths of the histories that end in the middle of a line. */
  cutOff: string[];
}

export const scenarioPath = (id: string): string => `scenarios/${id}`;
export const scenarioFolder = (folder: string, id: string): string => join(folder, scenarioPath(id));

export const sha256 = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

/** The scenarios of what is selected, in all shards. */
export function selectedScenarios(plan: Plan): string[] {
  const judging = Object.values(plan.requirements).flatMap(({ scenarios, skipped }) => (skipped ? [] : scenarios));
  return [...new Set([...judging, ...Object.keys(plan.trials ?? {})])];
}

export const isInShard = ({ shard }: Plan, scenario: string): boolean => shard?.scenarios.includes(scenario) ?? true;

export function plannedScenarios(plan: Plan): string[] {
  return selectedScenarios(plan).filter((id) => isInShard(plan, id));
}

export function writePlan(folder: string, plan: Plan): void {
  writeFileSync(join(folder, planFile), `${JSON.stringify(plan, null, 2)}\n`);
}

/** macOS puts a `._NAME` beside each file that it packs or copies to another kind of disk. */
export const isEvidence = (name: string): boolean =>
  name === historyFile || (name.endsWith('.log') && !name.startsWith('._'));

function evidenceFiles(folder: string, id: string): string[] {
  if (!hasOwnFolder(folder, scenarioPath(id))) return [];
  return readdirSync(scenarioFolder(folder, id))
    .filter(isEvidence)
    .sort()
    .map((name) => `${scenarioPath(id)}/${name}`);
}

export function readPlan(folder: string): Plan {
  const path = join(folder, planFile);
  if (!existsSync(path))
    throw new SetupError(`${folder} is not a saved run: it has no ${planFile}. Name the folder that nlc run wrote.`);
  const plan = parseStored(planSchema, readStored(path).toString(), path, planVersion);
  if (catalogueVersionOf(plan) > catalogueVersion)
    throw new SetupError(
      `${path} is of catalogue version ${plan.catalogueVersion}, and this nlc knows only up to ${catalogueVersion}. Upgrade nlc.`,
    );
  for (const entry of Object.values(plan.requirements)) if (saidNeedsLab(entry.skipped)) entry.needsLab ??= true;
  return plan;
}

export function readRun(folder: string, warn: (message: string) => void): SavedRun {
  const plan = readPlan(folder);
  const histories = new Map<string, History>();
  const cutOff: string[] = [];
  for (const id of plannedScenarios(plan)) {
    const file = join(scenarioFolder(folder, id), historyFile);
    if (!hasOwnFolder(folder, scenarioPath(id)) || !existsSync(file)) continue;
    const history = readHistory(file, (warning) => {
      cutOff.push(`${scenarioPath(id)}/${historyFile}`);
      warn(warning);
    });
    if (history && history.header.scenario.id !== id)
      throw new SetupError(`${file} is the history of another scenario, ${history.header.scenario.id}.`);
    if (history) histories.set(id, history);
  }
  const files = [planFile, ...plannedScenarios(plan).flatMap((id) => evidenceFiles(folder, id))];
  const digests = Object.fromEntries(files.map((file) => [file, digestOfStored(join(folder, file))]));
  return { folder, plan, histories, digests, cutOff };
}
