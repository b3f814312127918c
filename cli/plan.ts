import { SetupError, suggestion } from '../helpers/errors/setup-error.js';
import type { Role } from '../helpers/history/events.js';
import { type Plan, planOpening } from '../helpers/history/saved-run.js';
import type { Need } from '../helpers/scenario/stage.js';
import { type Requirement, suiteOf } from '../helpers/verdicts/requirement.js';
import { requirements } from '../suites/catalogue.js';
import type { Target } from '../targets/target.js';
import { scenariosOf } from './choose-target.js';
import { defaultNodes, type RunOptions, type Shard } from './options.js';
import { scenariosToRun } from './perform.js';
import { programDigests } from './program-digests.js';

const ids = requirements.map(({ id }) => id);
const suiteNames = [...new Set(ids.map(suiteOf))];
const profileOf = ({ id, role }: Requirement): string => `${suiteOf(id)}:${role}`;

/** Returns the test of whether `--only` selects a requirement. */
export function selection(only: string[] | undefined): (id: string) => boolean {
  const unknown = only?.find((name) => !ids.includes(name) && !suiteNames.includes(name));
  if (unknown !== undefined)
    throw new SetupError(
      `Unknown requirement or suite ${unknown}. ${suggestion(unknown, [...ids, ...suiteNames])} nlc list shows them all.`,
    );
  return (id) => !only || only.includes(id) || only.includes(suiteOf(id));
}

function whySkipped(
  requirement: Requirement,
  selected: boolean,
  target: Target,
  meets: readonly Need[],
): string | undefined {
  if (!selected) return 'not selected';
  if (!target.roles[requirement.role]) return `the target has no ${requirement.role} role`;
  const declared = target.skips[requirement.id];
  if (declared) return declared;
  const lacking = scenariosOf(requirement.id)
    .flatMap(({ needs = [] }) => needs)
    .find((need) => !meets.includes(need));
  return lacking && `the cluster lacks ${lacking}`;
}

export function assertRequired(required: string[], entries: Plan['requirements']): void {
  const profiles = [...suiteNames, ...new Set(requirements.map(profileOf))];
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

/** Dealt in turn, the slow ones first, so that shards take about as long and each knows its part without the others. */
function shardOf(plan: Plan, { index, count }: Shard): Plan['shard'] {
  const own = scenariosToRun(plan).filter((_, position) => position % count === index - 1);
  return { index, count, scenarios: own.map(({ id }) => id) };
}

export function planRun(options: RunOptions, target: Target, meets: readonly Need[]): Plan {
  const isSelected = selection(options.only);
  const entries = requirements.map((requirement) => {
    const skipped = whySkipped(requirement, isSelected(requirement.id), target, meets);
    return [requirement.id, { scenarios: scenariosOf(requirement.id).map(({ id }) => id), skipped }] as const;
  });
  assertRequired(options.require ?? [], Object.fromEntries(entries));
  if (entries.every(([, { skipped }]) => skipped)) {
    const reasons = new Set(entries.filter(([id]) => isSelected(id)).map(([, { skipped }]) => skipped));
    throw new SetupError(
      `Nothing that is selected can run: ${[...reasons].join('; ')}. Select something else, or add the role to the target.`,
    );
  }
  const opening = planOpening(options.seed);
  const plan: Plan = {
    ...opening,
    cluster: options.cluster,
    again: [
      ...(options.target === 'reference' ? [] : ['--target', options.target]),
      ...target.settings,
      ...(options.suite ?? []).flatMap((file) => ['--suite', file]),
      ...(options.defect ? ['--defect', options.defect] : []),
      ...(options.nodes === defaultNodes ? [] : ['--nodes', String(options.nodes)]),
      ...(options.cluster === 'local' ? [] : ['--cluster', options.cluster]),
      ...(options.crds ? ['--crds', options.crds] : []),
      ...['--seed', String(opening.seed)],
    ],
    target: {
      name: target.name,
      identity: { ...target.identity, ...(options.defect && { defect: options.defect }) },
      roles: Object.keys(target.roles) as Role[],
      digests: programDigests(target),
      expectedFailures: target.expectedFailures,
    },
    level: options.level,
    named: (options.only ?? []).filter((name) => ids.includes(name)),
    requirements: Object.fromEntries(entries),
  };
  return { ...plan, shard: options.shard && shardOf(plan, options.shard) };
}
