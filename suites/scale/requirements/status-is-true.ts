import { type Change, type History, isKind, madeBy } from '../../../helpers/history/history.js';
import { isDone, isTargeting, membersOf } from '../../../helpers/openshift/pools.js';
import {
  fail,
  forEvery,
  inClause,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';

interface Claim {
  clause: string;
  says: string;
  config: string | undefined;
  /** How many nodes it takes to be done on that config. */
  nodes: number;
}

/** A status that is about an older generation claims nothing about the pool's present target. */
function claimsIn({ before, after }: Change<'MachineConfigPool'>): Claim[] {
  if (!after) return [];
  const { target, current, machineCount = 0, updatedMachineCount: updated = 0 } = after;
  const observed = after.observedGeneration === after.generation;
  return [
    observed && after.Updated === 'True' && { clause: 'Updated', says: 'Updated', config: target, nodes: machineCount },
    current !== before?.current && {
      clause: 'current',
      says: `the configuration ${current}`,
      config: current,
      nodes: machineCount,
    },
    observed && { clause: 'count', says: `updatedMachineCount ${updated}`, config: target, nodes: updated },
  ].filter((claim) => claim !== false);
}

function falseClaim(
  history: History,
  report: Change<'MachineConfigPool'>,
  claim: Claim,
  reached: ReadonlySet<string>,
): Outcome {
  const [lagging] = membersOf(history.at(report.rv), report.key).find(([name]) => !reached.has(name)) ?? [];
  const last = lagging ? history.changesOf('Node', lagging).findLast(({ rv }) => rv < report.rv) : undefined;
  const truth = lagging
    ? `${lagging} had not reached ${claim.config}`
    : `only ${reached.size} had reached ${claim.config}`;
  const reason = `pool ${report.key} reported ${claim.says} while ${truth}`;
  return inClause(claim.clause, fail(reason, last?.event, { event: report.event, note: 'a node lags' }));
}

export const statusIsTrue = requirement({
  id: 'scale/status-is-true',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  since: 2,
  promise: 'It never reports a pool Updated, or a node as updated, while it knows of a node that lags.',
  check(history) {
    // Its cache may be of any age. But no view, however old, shows more nodes done on a config than have ever been.
    const reached = new Map<string | undefined, Set<string>>();
    const outcomes: (Outcome | undefined)[] = [];
    let rolled = false;
    for (const change of history.changes) {
      if (isKind(change, 'Node') && change.after) {
        const { currentConfig } = change.after;
        rolled ||= isTargeting(change);
        if (isDone(change.after)) reached.set(currentConfig, (reached.get(currentConfig) ?? new Set()).add(change.key));
      } else if (isKind(change, 'MachineConfigPool') && madeBy(change, 'controller')) {
        const claims = claimsIn(change).filter(({ config }) => config !== undefined);
        const wrong = claims.find(({ config, nodes }) => nodes > (reached.get(config)?.size ?? 0));
        if (wrong) return falseClaim(history, change, wrong, reached.get(wrong.config) ?? new Set());
        const witness = rolled && claims.some(({ clause, nodes }) => clause === 'Updated' && nodes > 0);
        outcomes.push(witness ? undefined : inconclusive('no pool was reported Updated after a rollout'));
      }
    }
    return forEvery('report', outcomes, (outcome) => outcome);
  },
});
