import type { History } from '../../../helpers/history/history.js';
import { type Named, namedIn, selectedBy, targetDifferences, told } from '../../../helpers/openshift/config-model.js';
import { controllerConfigName } from '../../../helpers/openshift/names.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import {
  allOf,
  counted,
  fail,
  inClause,
  inconclusive,
  type Outcome,
  pass,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { configChanges, type PoolFailure, shortestFailure } from './sequences.js';

/** A time in which the administrator changed nothing, and by whose end the pool's target was final. */
interface Rest {
  since: number;
  until: number;
  inputs: string;
  target: string | undefined;
  /** The target had to change for it. */
  followed: boolean;
}

function restsOf(history: History, pool: string, named: Named): Rest[] {
  const changes = configChanges(history);
  return changes.flatMap(({ rv: since }, index) => {
    const until = (changes[index + 1]?.rv ?? history.lastVersion + 1) - 1;
    const [start, end] = [history.at(since), history.at(until)];
    const isRendered = start.get('MachineConfigPool', pool)?.target !== undefined;
    const followed = isRendered && targetDifferences(start, pool, named).length > 0;
    const settled = history.of('settled').some((event) => event.since >= since && event.rv <= until);
    if (!(followed || settled) || targetDifferences(end, pool, named).length > 0) return [];
    const sources = selectedBy(end, pool).map(([name, { digest }]) => [name, digest]);
    const inputs = JSON.stringify([sources, end.get('ControllerConfig', controllerConfigName)]);
    return { since, until, inputs, followed, target: end.get('MachineConfigPool', pool)?.target };
  });
}

function renaming(history: History, pool: string, rests: Rest[]): PoolFailure[] {
  return rests.flatMap(({ inputs, target, until }) => {
    const first = rests.find((rest) => rest.inputs === inputs);
    if (!first || first.target === target) return [];
    const story = [
      ...configChanges(history),
      ...history.changesOf('MachineConfigPool', pool).filter(({ before, after }) => before?.target !== after?.target),
    ]
      .filter(({ rv }) => rv > first.until && rv <= until)
      .map(({ event }) => event);
    const reason = `the sources of pool ${pool} are as before, but its target is ${target}, not ${first.target}`;
    return { pool, rv: until, outcome: inClause('name', fail(reason, ...story)) };
  });
}

export function targetFollows(history: History, pool: string, named: Named, since = 0): Outcome {
  return eventually(history, {
    since,
    shortfall(cluster) {
      const differences = cluster.get('MachineConfigPool', pool) ? targetDifferences(cluster, pool, named) : [];
      const reason = `the target of pool ${pool} ${told(differences)}`;
      return differences[0] && { kind: 'MachineConfigPool', key: pool, clause: differences[0].clause, reason };
    },
    witness: `pool ${pool} has the right target`,
    context: (_, rv) => [
      history.changesOf('MachineConfig').findLast((change) => change.rv <= rv && change.cause?.harness)?.event,
    ],
  });
}

export const followsSources = requirement({
  id: 'config/follows-sources',
  since: 2,
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: "A pool's target follows every change of its MachineConfigs, and undoing a change gives the old name.",
  check(history) {
    const named = namedIn(history.of('object'));
    const pools = history.final
      .all('MachineConfigPool')
      .filter(([, { configSelector }]) => configSelector)
      .map(([pool]) => ({
        pool,
        rv: Infinity,
        rests: restsOf(history, pool, named),
        outcome: targetFollows(history, pool, named),
      }));
    const failures = pools.flatMap((one) => [
      ...(one.outcome.verdict === 'fail' ? [one] : []),
      ...renaming(history, one.pool, one.rests),
    ]);
    const followed = pools.flatMap(({ rests }) => rests).filter((rest) => rest.followed).length;
    const witness =
      followed > 0 ? pass(`followed ${counted(followed, 'change')}`) : inconclusive('no change was followed');
    return shortestFailure(history, failures) ?? allOf(witness, ...pools.map(({ outcome }) => outcome));
  },
});
