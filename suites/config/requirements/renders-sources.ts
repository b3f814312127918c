import type { Change, History } from '../../../helpers/history/history.js';
import {
  askedOf,
  type Difference,
  type Named,
  namedIn,
  renderingDifferences,
  told,
} from '../../../helpers/openshift/config-model.js';
import { fail, forEvery, inClause, requirement } from '../../../helpers/verdicts/requirement.js';
import { configChanges, shortestFailure } from './sequences.js';

/** One version of a rendered config, while it was a pool's target. */
interface Rendering {
  pool: string;
  retargeting: Change<'MachineConfigPool'>;
  config: Change<'MachineConfig'>;
  rv: number;
}

function renderingsIn(history: History): Rendering[] {
  const retargetings = history
    .changesOf('MachineConfigPool')
    .filter(({ before, after }) => before && after?.configSelector && after.target !== before.target);
  return retargetings.flatMap((retargeting) => {
    const { key: pool, rv: since } = retargeting;
    const until = retargetings.find(({ key, rv }) => key === pool && rv > since)?.rv ?? Infinity;
    return history
      .changesOf('MachineConfig', retargeting.after?.target ?? '')
      .filter(({ rv, after }, index, all) => after?.digest && rv < until && (all[index + 1]?.rv ?? Infinity) > since)
      .map((config) => ({ pool, retargeting, config, rv: Math.max(since, config.rv) }));
  });
}

/** A controller's cache may be behind, so the sources of any moment since its start will do. */
function differencesOf(history: History, { pool, config, rv }: Rendering, named: Named): Difference[] {
  const start = history.of('sync').find((sync) => sync.rv < rv && !history.live)?.rv ?? 0;
  const against = (moment: number): Difference[] => {
    // The pool as it is now, since it may be newer than the sources.
    const sources = history.at(moment);
    const cluster = { ...history.at(rv), all: sources.all.bind(sources) };
    return config.after ? renderingDifferences(askedOf(cluster, pool), config.after, named) : [];
  };
  const earlier = configChanges(history).flatMap((change) =>
    change.rv > start && change.rv <= rv ? change.rv - 1 : [],
  );
  const latest = against(rv);
  return latest.length > 0 && earlier.some((moment) => against(moment).length === 0) ? [] : latest;
}

export const rendersSources = requirement({
  id: 'config/renders-sources',
  since: 2,
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise:
    "A pool's rendered config holds what its MachineConfigs give, merged in order: files with their content, mode and encoding, units, SSH keys, kernel arguments and image.",
  bug: 'https://issues.redhat.com/browse/OCPBUGS-55327',
  check(history) {
    const named = namedIn(history.of('object'));
    const renderings = configChanges(history).length > 0 ? renderingsIn(history) : [];
    const failures = renderings.flatMap((rendering) => {
      const { pool, rv, config, retargeting } = rendering;
      const differences = differencesOf(history, rendering, named);
      if (!differences[0]) return [];
      const cause = configChanges(history).findLast((change) => change.rv <= rv);
      const failure = fail(
        `the rendered config of pool ${pool} ${told(differences)}`,
        cause?.event,
        { event: config.event, note: told(differences) },
        retargeting.event,
      );
      return { pool, rv, outcome: inClause(differences[0].clause, failure) };
    });
    return shortestFailure(history, failures) ?? forEvery('rendered config', renderings, () => undefined);
  },
});
