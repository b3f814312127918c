import { eventually, forEvery, inconclusive, requirement } from '../../authoring.js';
import { otherConfigChange, pausesIn, proxyChanges, revertIn, settledBetween } from './pauses.js';

export const revertRestores = requirement({
  id: 'proxy/revert-restores',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: "After a revert the pool's target is the original rendered config.",
  check: (history) =>
    forEvery('reverted pool', pausesIn(history), (pause) => {
      const { pool: key, start, retargetings } = pause;
      const revert = revertIn(history, 'ControllerConfig', pause);
      if (!revert || !retargetings.some(({ rv }) => rv < revert.rv))
        return inconclusive(`no proxy change reached pool ${key} and was reverted`);
      const excuse = otherConfigChange(history, pause);
      if (excuse) return excuse;
      const original = start.after?.target;
      const story = [...proxyChanges(history, 'ControllerConfig', pause), ...retargetings].map(({ event }) => event);
      const next = proxyChanges(history, 'ControllerConfig').find(({ rv }) => rv > revert.rv);
      const outcome = eventually(history, {
        since: revert.rv,
        shortfall(cluster, rv) {
          const target = cluster.get('MachineConfigPool', key)?.target;
          return target === original || rv >= (next?.rv ?? Infinity)
            ? undefined
            : {
                kind: 'MachineConfigPool',
                key,
                reason: `after the revert pool ${key} targets ${target}, not the original ${original}`,
              };
        },
        witness: 'the original config is back',
        context: () => story,
      });
      if (outcome.verdict === 'pass' && next && history.at(next.rv).get('MachineConfigPool', key)?.target !== original)
        return inconclusive(`the proxy changed again before the revert had reached pool ${key}`);
      return outcome.verdict === 'pass' && !settledBetween(history, revert.rv)
        ? inconclusive(`pool ${key} was not watched after the revert`)
        : outcome;
    }),
});
