// What a run sets out to do, on any cluster.
import type { Need } from '../helpers/harness/env.js';
import type { Role } from '../helpers/history/events.js';
import { notSelected, type Plan, plannedScenarios, planOpening } from '../helpers/history/saved-run.js';
import { SetupError } from '../helpers/system/setup-error.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { AnyScenario, Scenario } from '../helpers/world/scenario.js';
import { longestScenarios } from '../suites/longest.js';
import type { Target } from '../targets/target.js';
import { type Catalogue, judging } from './catalogue.js';
import { dialectSkip, fitting } from './dialect-plan.js';
import { assertRequired, claimedProfiles } from './claims.js';
import { assertBuiltForClockRate } from './clock/programs.js';
import { defaultNodes, type RunOptions, type Shard } from './options.js';
import { fileDigests, programDigests } from './program-digests.js';
import { Selection } from './selection.js';

export type PlanEntry = Plan['requirements'][string];

/** Returns the test of whether `--only` selects a requirement, whole or in some of its scenarios. */
export function selection(catalogue: Catalogue, only: string[] | undefined): (id: string) => boolean {
  const chosen = new Selection(catalogue, only);
  return (id) => chosen.has(id);
}

/** What is left of a requirement's entry when `--only` has had its say. */
function narrowed(entry: PlanEntry, requirement: Requirement, chosen: Selection): PlanEntry {
  if (chosen.hasWhole(requirement.id)) return entry;
  const isNamed = (id: string): boolean => chosen.scenarios.some((scenario) => scenario.id === id);
  const [scenarios, leftOut] = [entry.scenarios.filter(isNamed), entry.scenarios.filter((id) => !isNamed(id))];
  if (scenarios.length > 0) return leftOut.length > 0 ? { ...entry, scenarios, leftOut } : entry;
  const watched = chosen.watches(requirement) && (!entry.skipped || entry.watched);
  return watched
    ? { scenarios: [], skipped: notSelected, watched }
    : { scenarios: entry.scenarios, skipped: notSelected };
}

/** Why a cluster with these abilities cannot play all of the scenarios, if it cannot. */
export function unmetNeed(scenarios: readonly AnyScenario[], abilities: readonly Need[]): string | undefined {
  const lacking = scenarios.flatMap(({ needs = [] }) => needs).find((need) => !abilities.includes(need));
  return lacking && `the cluster lacks ${lacking}`;
}

export interface Planning {
  cluster: Plan['cluster'];
  target: Plan['target'];
  /** As the target file has them. */
  claims?: string[];
  settings?: Plan['settings'];
  /** The arguments that repeat the run, less the selection. */
  again(seed: number): string[];
  /** The scenarios that judge a requirement here, and why it is skipped although it is selected. */
  entry(requirement: Requirement): PlanEntry;
  /** The message when no scenario is left. */
  nothingRuns(reasons: string): string;
}

type Choices = Partial<Pick<RunOptions, 'only' | 'require' | 'level' | 'seed'>>;

export function newPlan(
  catalogue: Catalogue,
  { only, require = [], level = 'core', seed }: Choices,
  planning: Planning,
): Plan {
  const chosen = new Selection(catalogue, only);
  const claims = claimedProfiles(catalogue, planning.claims ?? [], (one) => planning.entry(one).skipped);
  const entries = catalogue.requirements.map((requirement): [string, PlanEntry] => [
    requirement.id,
    narrowed(planning.entry(requirement), requirement, chosen),
  ]);
  const requirements = Object.fromEntries(entries);
  assertRequired(catalogue, require, ({ id }) => {
    const { skipped, leftOut } = requirements[id] ?? {};
    return skipped ?? (leftOut && `${notSelected} in ${leftOut.join(', ')}`);
  });
  if (entries.every(([, { skipped }]) => skipped)) {
    const isElsewhere = ({ id }: AnyScenario): boolean =>
      !catalogue.requirements.some((one) => planning.entry(one).scenarios.includes(id));
    const reasons = new Set([
      ...entries.flatMap(([id, { skipped }]) => (chosen.has(id) && skipped !== notSelected ? [skipped] : [])),
      ...chosen.scenarios.filter(isElsewhere).map(({ id }) => `${id} is a scenario for another --cluster`),
    ]);
    throw new SetupError(planning.nothingRuns([...reasons].join('; ')));
  }
  const opening = planOpening(seed);
  return {
    ...opening,
    replacedSuites: catalogue.replaced?.map(({ name }) => name),
    cluster: planning.cluster,
    again: planning.again(opening.seed),
    target: planning.target,
    claims: claims.length > 0 ? claims : undefined,
    settings: { ...planning.settings, only, suites: fileDigests(catalogue.files) },
    level,
    named: Object.keys(requirements).filter((id) => chosen.singlesOut(id)),
    requirements,
  };
}

export const selectedIn = ({ requirements }: Catalogue, plan: Plan): Requirement[] =>
  requirements.filter(({ id }) => plan.requirements[id] && !plan.requirements[id].skipped);

/** Also those that its scenarios can only fail. */
export const judgedIn = ({ requirements }: Catalogue, plan: Plan): Requirement[] =>
  requirements.filter(
    ({ id }) => plan.requirements[id] && (!plan.requirements[id].skipped || plan.requirements[id].watched),
  );

/** The longest come first. */
export function scenariosToRun({ scenarios }: Catalogue, plan: Plan): Scenario[] {
  const planned = plannedScenarios(plan);
  // A failure mostly shows when a wait expires, and at a faster clock it is played twice.
  const failing = Object.entries(plan.target.expectedFailures).flatMap(
    ([id, expected]) => expected.scenarios ?? plan.requirements[id]?.scenarios ?? [],
  );
  const rank = ({ id, slow }: Scenario): number =>
    failing.includes(id) || slow
      ? -1
      : longestScenarios.includes(id)
        ? longestScenarios.indexOf(id)
        : longestScenarios.length;
  return scenarios.filter(({ id }) => planned.includes(id)).sort((a, b) => rank(a) - rank(b));
}

/** Dealt in turn, the long ones first, so that shards take about as long and each knows its part without the others. */
function shardOf(catalogue: Catalogue, plan: Plan, { index, count }: Shard): Plan['shard'] {
  const own = scenariosToRun(catalogue, plan).filter((_, position) => position % count === index - 1);
  return { index, count, scenarios: own.map(({ id }) => id) };
}

export const suiteFlags = ({ suite = [] }: Pick<RunOptions, 'suite'>): string[] =>
  suite.flatMap((file) => ['--suite', file]);

export function planInLab(catalogue: Catalogue, options: RunOptions, target: Target, abilities: readonly Need[]): Plan {
  const clockRate = options.clockRate === 1 ? undefined : options.clockRate;
  if (clockRate) assertBuiltForClockRate(target);
  const plan = newPlan(catalogue, options, {
    cluster: options.cluster,
    target: {
      name: target.name,
      identity: { ...target.identity, ...(options.defect && { defect: options.defect }) },
      roles: Object.keys(target.roles) as Role[],
      dialect: target.dialect?.stored.name,
      digests: programDigests(target),
      expectedFailures: target.expectedFailures,
    },
    claims: target.claims,
    settings: { set: target.settings.filter((_, index) => index % 2 === 1), crds: options.crds, clockRate },
    again: (seed) => [
      ...(options.target === 'reference' ? [] : ['--target', options.target]),
      ...target.settings,
      ...suiteFlags(options),
      ...(options.defect ? ['--defect', options.defect] : []),
      ...(options.nodes === defaultNodes ? [] : ['--nodes', String(options.nodes)]),
      ...(options.cluster === 'local' ? [] : ['--cluster', options.cluster]),
      ...(options.crds ? ['--crds', options.crds] : []),
      ...(clockRate ? ['--clock-rate', String(clockRate)] : []),
      ...['--seed', String(seed)],
    ],
    entry(requirement) {
      const { id, role } = requirement;
      const all = judging(catalogue.scenarios, id);
      const own = fitting(all, target.dialect);
      const skipped = !target.roles[role]
        ? `the target has no ${role} role`
        : (target.skips[id] ??
          dialectSkip(requirement, all, target.dialect) ??
          (own.length === 0 ? 'it needs a live run' : unmetNeed(own, abilities)));
      return { scenarios: own.map((scenario) => scenario.id), skipped };
    },
    nothingRuns: (reasons) =>
      `Nothing that is selected can run: ${reasons}. Select something else, or add the role to the target.`,
  });
  return { ...plan, shard: options.shard && shardOf(catalogue, plan, options.shard) };
}
