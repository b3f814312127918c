// The administrator's changes, and how a failure in a generated sequence of them is told.
import type { Change, History } from '../../../helpers/history/history.js';
import { type ConfigFacts, isAdministrators, octal } from '../../../helpers/openshift/config-model.js';
import { configRoleLabel } from '../../../helpers/openshift/names.js';
import { inconclusive, type Outcome } from '../../../helpers/verdicts/requirement.js';

/** The pool in which the nth generated sequence is played. */
export const trialPool = (nth: number): string => `generated-${nth}`;

export const configChanges = (history: History): Change<'MachineConfig'>[] =>
  history.changesOf('MachineConfig').filter(({ before, after }) => isAdministrators(after ?? before));

/** The steps that a pool's sequence had taken by then. Empty for any other pool. */
export function stepsIn(history: History, pool: string, rv: number): Change<'MachineConfig'>[] {
  if (pool !== trialPool(Number(/\d+$/.exec(pool)?.[0]))) return [];
  return configChanges(history).filter(
    (change) => change.rv <= rv && (change.after ?? change.before)?.labels?.[configRoleLabel] === pool,
  );
}

function partsOf({
  files,
  modes = {},
  gzipped = [],
  units = {},
  keys = [],
  kernelArguments,
  image,
}: ConfigFacts): string[] {
  const traits = (path: string): string[] => [
    ...(modes[path] === undefined ? [] : [octal(modes[path])]),
    ...(gzipped.includes(path) ? ['gzipped'] : []),
  ];
  return [
    ...Object.keys(files).map((path) => [path, ...traits(path)].join(' ')),
    ...Object.entries(units).flatMap(([name, { enabled }]) =>
      enabled === undefined ? [] : `${name} ${enabled ? 'enabled' : 'disabled'}`,
    ),
    ...keys.map((key) => `the SSH key ${key}`),
    ...kernelArguments,
    ...(image ? [image.replace(/@.*/, '')] : []),
  ];
}

function stepText({ key, before, after }: Change<'MachineConfig'>): string {
  const name = key.slice(key.lastIndexOf('-') + 1);
  return after ? `${before ? 'change' : 'add'} ${name} (${partsOf(after).join(', ')})` : `remove ${name}`;
}

export interface PoolFailure {
  pool: string;
  rv: number;
  outcome: Outcome;
}

/** The failure with the shortest generated sequence behind it, or else the first. */
export function shortestFailure(history: History, failures: PoolFailure[]): Outcome | undefined {
  const [shortest] = failures
    .map((failure) => {
      const steps = stepsIn(history, failure.pool, failure.rv);
      return { ...failure, steps, size: steps.flatMap(({ after }) => (after ? partsOf(after) : [])).length };
    })
    .sort((a, b) => a.steps.length - b.steps.length || a.size - b.size);
  if (shortest?.outcome.verdict !== 'fail' || shortest.steps.length === 0) return shortest?.outcome;
  const { outcome, steps } = shortest;
  const reason = `${outcome.reason}. Seed ${history.header.seed}, shortest sequence found: ${steps.map(stepText).join('; ')}`;
  // A failure that is told early ends its scenario, and with it the search for a shorter sequence.
  if (history.incomplete) return inconclusive(reason);
  return { ...outcome, reason, evidence: [...steps.map(({ event }) => ({ event })), ...outcome.evidence] };
}
