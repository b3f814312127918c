// What a run sets out to do, on any cluster.
import type { Need } from '../helpers/harness/env.js';
import type { Role } from '../helpers/history/events.js';
import { type Plan, plannedScenarios, planOpening } from '../helpers/history/saved-run.js';
import { SetupError, suggestion } from '../helpers/system/setup-error.js';
import { type Requirement, suiteOf } from '../helpers/verdicts/requirement.js';
import type { AnyScenario, Scenario } from '../helpers/world/scenario.js';
import type { Target } from '../targets/target.js';
import { type Catalogue, judging } from './catalogue.js';
import { dialectSkip, fitting } from './dialect-plan.js';
import { defaultNodes, type RunOptions, type Shard } from './options.js';
import { programDigests } from './program-digests.js';

export type PlanEntry = Plan['requirements'][string];

const suiteNames = ({ requirements }: Catalogue): string[] => [...new Set(requirements.map(({ id }) => suiteOf(id)))];
const profileOf = ({ id, role }: Requirement): string => `${suiteOf(id)}:${role}`;

/** Returns the test of whether `--only` selects a requirement. */
export function selection(catalogue: Catalogue, only: string[] | undefined): (id: string) => boolean {
  const known = [...catalogue.requirements.map(({ id }) => id), ...suiteNames(catalogue)];
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new SetupError(
      `Unknown requirement or suite ${unknown}. ${suggestion(unknown, known)} nlc list shows them all.`,
    );
  return (id) => !only || only.includes(id) || only.includes(suiteOf(id));
}

function assertRequired(catalogue: Catalogue, required: string[], entries: Plan['requirements']): void {
  const { requirements } = catalogue;
  const profiles = [...suiteNames(catalogue), ...new Set(requirements.map(profileOf))];
  for (const name of required) {
    if (!profiles.includes(name))
      throw new SetupError(`--require ${name}: unknown suite or role. ${suggestion(name, profiles)}`);
    const core = requirements.filter(
      (requirement) => requirement.level === 'core' && [suiteOf(requirement.id), profileOf(requirement)].includes(name),
    );
    const skipped = core.find(({ id }) => entries[id]?.skipped);
    if (skipped)
      throw new SetupError(
        `--require ${name}: ${skipped.id} would be skipped (${entries[skipped.id]?.skipped}). Make it run, or require less.`,
      );
  }
}

/** Why a cluster with these abilities cannot play all of the scenarios, if it cannot. */
export function unmetNeed(scenarios: readonly AnyScenario[], abilities: readonly Need[]): string | undefined {
  const lacking = scenarios.flatMap(({ needs = [] }) => needs).find((need) => !abilities.includes(need));
  return lacking && `the cluster lacks ${lacking}`;
}

export interface Planning {
  cluster: Plan['cluster'];
  target: Plan['target'];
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
  const isSelected = selection(catalogue, only);
  const entries = catalogue.requirements.map((requirement): [string, PlanEntry] => {
    const entry = planning.entry(requirement);
    return [
      requirement.id,
      isSelected(requirement.id) ? entry : { scenarios: entry.scenarios, skipped: 'not selected' },
    ];
  });
  const requirements = Object.fromEntries(entries);
  assertRequired(catalogue, require, requirements);
  if (entries.every(([, { skipped }]) => skipped)) {
    const reasons = new Set(entries.filter(([id]) => isSelected(id)).map(([, { skipped }]) => skipped));
    throw new SetupError(planning.nothingRuns([...reasons].join('; ')));
  }
  const opening = planOpening(seed);
  return {
    ...opening,
    replacedSuites: catalogue.replaced?.map(({ name }) => name),
    cluster: planning.cluster,
    again: planning.again(opening.seed),
    target: planning.target,
    level,
    named: (only ?? []).filter((name) => name in requirements),
    requirements,
  };
}

export const selectedIn = ({ requirements }: Catalogue, plan: Plan): Requirement[] =>
  requirements.filter(({ id }) => plan.requirements[id] && !plan.requirements[id].skipped);

export function scenariosToRun({ scenarios }: Catalogue, plan: Plan): Scenario[] {
  const planned = plannedScenarios(plan);
  return scenarios
    .filter(({ id }) => planned.includes(id))
    .sort((a, b) => Number(b.slow ?? false) - Number(a.slow ?? false));
}

/** Dealt in turn, the slow ones first, so that shards take about as long and each knows its part without the others. */
function shardOf(catalogue: Catalogue, plan: Plan, { index, count }: Shard): Plan['shard'] {
  const own = scenariosToRun(catalogue, plan).filter((_, position) => position % count === index - 1);
  return { index, count, scenarios: own.map(({ id }) => id) };
}

export const suiteFlags = ({ suite = [] }: Pick<RunOptions, 'suite'>): string[] =>
  suite.flatMap((file) => ['--suite', file]);

export function planInLab(catalogue: Catalogue, options: RunOptions, target: Target, abilities: readonly Need[]): Plan {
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
    again: (seed) => [
      ...(options.target === 'reference' ? [] : ['--target', options.target]),
      ...target.settings,
      ...suiteFlags(options),
      ...(options.defect ? ['--defect', options.defect] : []),
      ...(options.nodes === defaultNodes ? [] : ['--nodes', String(options.nodes)]),
      ...(options.cluster === 'local' ? [] : ['--cluster', options.cluster]),
      ...(options.crds ? ['--crds', options.crds] : []),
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
