// The steps that every command in the lab begins with.
import { resolve } from 'node:path';
import { labFor } from '../clusters/lab.js';
import type { Plan } from '../helpers/history/saved-run.js';
import type { Target } from '../targets/target.js';
import type { Catalogue } from './catalogue.js';
import { standIn } from './choose-target.js';
import type { TargetRun } from './jobs/job.js';
import type { Control, RunListener } from './listener.js';
import type { LabOptions, RunOptions } from './options.js';
import { planInLab } from './plan.js';
import { beginResults } from './results/folder.js';

export const planFor = (catalogue: Catalogue, options: RunOptions, target: Target): Plan =>
  planInLab(catalogue, options, target, labFor(options).abilities);

export function targetRun(
  { seed, settings }: Plan,
  target: Target,
  folder: string,
  { nodes, keep = false }: { nodes: number; keep?: boolean },
): TargetRun {
  return { target, standIn: standIn(), folder: resolve(folder), seed, nodes, keep, clockRate: settings?.clockRate };
}

/** Finds what the user can correct, and only then replaces an earlier run in --out. Returns that folder. */
export async function beginInLab(
  options: LabOptions,
  plan: Plan,
  scenarios: number,
  { listener }: Control<Pick<RunListener, 'planned'>>,
): Promise<string> {
  await labFor(options).assertUsable();
  listener.planned?.(plan, scenarios);
  return beginResults(options.out, plan);
}
