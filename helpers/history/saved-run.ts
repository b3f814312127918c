import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { SetupError } from '../errors/setup-error.js';
import { levels, roles } from './events.js';
import type { History } from './history.js';
import { parseStored, readHistory } from './reader.js';

const planVersion = 1;
export const planFile = 'run.json';
export const historyFile = 'history.jsonl';

// An id becomes a path, so a plan from a stranger must not lead out of its folder.
const scenarioId = z.string().regex(/^[a-z0-9-]+\/[a-z0-9-]+$/);

const planSchema = z.object({
  format: z.literal('nlc-run'),
  version: z.literal(planVersion),
  suiteVersion: z.string(),
  startedAt: z.string(),
  seed: z.number(),
  cluster: z.string(),
  /** The arguments that repeat the run, less the selection. */
  again: z.array(z.string()),
  target: z.object({
    name: z.string(),
    identity: z.record(z.string(), z.string()),
    roles: z.array(z.enum(roles)),
    /** The SHA-256 of each role's program. */
    digests: z.record(z.string(), z.string()),
    expectedFailures: z.record(z.string(), z.object({ reason: z.string(), scenarios: z.array(z.string()).optional() })),
  }),
  level: z.enum(levels),
  /** Requirements that the user named by id, which count whatever their level. */
  named: z.array(z.string()),
  /** For each requirement of the catalogue, its scenarios or why it is skipped. */
  requirements: z.record(z.string(), z.object({ scenarios: z.array(scenarioId), skipped: z.string().optional() })),
});

/** What a run set out to do. It is written first, so that a history that is missing can be missed. */
export type Plan = z.infer<typeof planSchema>;

export interface SavedRun {
  folder: string;
  plan: Plan;
  /** By scenario id. */
  histories: Map<string, History>;
}

export const scenarioFolder = (folder: string, id: string): string => join(folder, 'scenarios', id);

export function plannedScenarios(plan: Plan): string[] {
  return [...new Set(Object.values(plan.requirements).flatMap(({ scenarios, skipped }) => (skipped ? [] : scenarios)))];
}

export function writePlan(folder: string, plan: Plan): void {
  writeFileSync(join(folder, planFile), `${JSON.stringify(plan, null, 2)}\n`);
}

export function readRun(folder: string, warn: (message: string) => void): SavedRun {
  const path = join(folder, planFile);
  if (!existsSync(path))
    throw new SetupError(`${folder} is not a saved run: it has no ${planFile}. Name the folder that nlc run wrote.`);
  const plan = parseStored(planSchema, readFileSync(path, 'utf8'), path, planVersion);
  const histories = new Map<string, History>();
  for (const id of plannedScenarios(plan)) {
    const file = join(scenarioFolder(folder, id), historyFile);
    const history = existsSync(file) ? readHistory(file, warn) : undefined;
    if (history && history.header.scenario.id !== id)
      throw new SetupError(`${file} is the history of another scenario, ${history.header.scenario.id}.`);
    if (history) histories.set(id, history);
  }
  return { folder, plan, histories };
}
