// `nlc selftest`
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { labFor } from '../clusters/lab.js';
import type { Plan } from '../helpers/history/saved-run.js';
import type { RequirementResult } from '../helpers/verdicts/judge.js';
import { writeReport } from '../reports/report.js';
import { type Defect, defectsOf } from '../targets/target.js';
import { builtInCatalogue as catalogue } from './catalogue.js';
import { loadChosen } from './choose-target.js';
import type { TargetRun } from './jobs/job.js';
import { planFor, targetRun } from './lab.js';
import type { Control, RunListener } from './listener.js';
import { assertFitsCluster, type LabOptions, type RunOptions } from './options.js';
import { scenariosToRun, selectedIn, selection } from './plan.js';
import { withWorkerPool, type WorkerPool } from './pool/pool.js';
import { beginResults, prepareOutFolder } from './results/folder.js';
import { judgeSavedRun } from './results/read.js';

/** The reference with one defect, or in one of its correct styles. */
interface Variant {
  name: string;
  /** Absent for a correct variant, which must pass everything. */
  caughtBy?: string;
  plan: Plan;
  run: TargetRun;
  scenarios: string[];
}

export interface VariantResult extends Pick<Variant, 'name' | 'caughtBy'> {
  judged: RequirementResult[];
  /** The first verdict that is not the wanted one. */
  surprise?: RequirementResult;
}

export interface SelftestListener extends Pick<RunListener, 'started' | 'waiting' | 'finished' | 'note' | 'warn'> {
  planned?(scenarios: number): void;
  judged?(result: VariantResult): void;
}

export interface SelftestOptions extends LabOptions {
  /** Each of the other correct styles plays a part of the scenarios, and the seed says which. */
  quick?: boolean;
}

const withDialect = 'reference-dialect';
const quickNodes = 9;
/** A quick self-test plays one of a style's `parts`. */
const otherStyles: Record<string, Partial<RunOptions> & { parts: number }> = {
  'reference-polling': { set: ['style=poll'], parts: 6 },
  'reference-apply': { set: ['style=apply'], parts: 6 },
  'reference-crash-only': { set: ['style=crash-only'], parts: 6 },
  'reference-slow': { target: 'reference-slow', parts: 24 },
};

function variantsFor(options: SelftestOptions, folder: string): [Variant, ...Variant[]] {
  const variant = (name: string, own: Partial<RunOptions>, { caughtBy, shownIn }: Partial<Defect> = {}): Variant => {
    const nodes = options.quick && name !== 'reference' ? Math.min(options.nodes, quickNodes) : options.nodes;
    const runOptions: RunOptions = { ...options, nodes, target: 'reference', level: 'extended', ...own };
    const target = loadChosen(runOptions, catalogue);
    const plan = planFor(catalogue, runOptions, target);
    const run = targetRun(plan, target, beginResults(join(folder, name), plan), runOptions);
    const scenarios = scenariosToRun(catalogue, plan).map(({ id }) => id);
    return {
      name,
      caughtBy,
      plan,
      run,
      scenarios: scenarios.sort((a, b) => Number(b === shownIn) - Number(a === shownIn)),
    };
  };
  const turn = options.seed ?? 0;
  const isSelected = selection(catalogue, options.only);
  const defective = (target: string): Variant[] =>
    Object.entries(defectsOf(target))
      .filter(([, { caughtBy }]) => isSelected(caughtBy))
      .map(([defect, about]) => variant(defect, { target, defect, only: [about.caughtBy] }, about));
  const fitsDialects = catalogue.requirements.some(({ id, inDialects }) => inDialects && isSelected(id));
  return [
    variant('reference', {}),
    ...Object.entries(otherStyles).map(([name, { parts, ...style }], index) => {
      // A small selection would leave most parts empty.
      const inParts = options.quick && !options.only;
      return variant(name, {
        ...style,
        shard: inParts ? { index: ((2 * index + turn) % parts) + 1, count: parts } : undefined,
      });
    }),
    ...(fitsDialects ? [variant(withDialect, { target: withDialect })] : []),
    ...['reference', withDialect].flatMap(defective),
  ];
}

function judge({ name, caughtBy, run }: Variant): VariantResult {
  const report = judgeSavedRun(run.folder, catalogue);
  writeReport(run.folder, report);
  const judged = report.requirements.filter(({ verdict }) => verdict !== 'skipped');
  return { name, caughtBy, judged, surprise: judged.find(({ verdict }) => verdict !== (caughtBy ? 'fail' : 'pass')) };
}

/** Round by round, so that a defect's later scenarios are called off if an earlier one catches it. */
function playAll(pool: WorkerPool, variants: Variant[], listener: SelftestListener): Promise<VariantResult[]> {
  const states = variants.map((variant) => ({
    variant,
    caught: new AbortController(),
    plays: [] as Promise<unknown>[],
  }));
  setMaxListeners(0, ...states.map(({ caught }) => caught.signal));
  const rounds = states.flatMap((state) => state.variant.scenarios.map((id, round) => ({ ...state, id, round })));
  for (const { variant, caught, plays, id } of rounds.sort((a, b) => a.round - b.round)) {
    const label = `${variant.name} in ${id}`;
    const selected = selectedIn(catalogue, variant.plan).map((requirement) => requirement.id);
    const played = pool.play(
      { type: 'scenario', id, run: variant.run, selected },
      {
        signal: caught.signal,
        started: () => listener.started?.(label),
        waiting: (goal) => listener.waiting?.(label, goal),
        failed: () => variant.caughtBy && caught.abort(),
      },
    );
    plays.push(played.then((result) => listener.finished?.(label, result?.findings)));
  }
  return Promise.all(
    states.map(async ({ variant, plays }) => {
      await Promise.all(plays);
      const result = judge(variant);
      listener.judged?.(result);
      return result;
    }),
  );
}

/** `results` is absent when the signal came first. */
export async function selftest(
  options: SelftestOptions,
  control: Control<SelftestListener>,
): Promise<{ folder: string; results?: VariantResult[] }> {
  assertFitsCluster(options);
  selection(catalogue, options.only);
  await labFor(options).assertUsable();
  const folder = prepareOutFolder(options.out);
  const [reference, ...others] = variantsFor(options, folder);
  const variants = [reference, ...others];
  const jobCount = variants.flatMap(({ scenarios }) => scenarios).length;
  control.listener.planned?.(jobCount);
  const roles = [...new Set(scenariosToRun(catalogue, reference.plan).map(({ role }) => role))];
  let results: VariantResult[] | undefined;
  await withWorkerPool(
    { ...control, options, catalogue, runs: [reference.run, ...others.map(({ run }) => run)], roles, jobCount },
    async (pool) => {
      results = await playAll(pool, variants, control.listener);
    },
  );
  return { folder, results };
}
