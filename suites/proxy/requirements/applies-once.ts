import { eventually, fail, forEvery, inconclusive, poolShortfall, requirement } from '../../authoring.js';
import { assignments, pausesIn, proxyChanges, revertIn } from './pauses.js';

export const appliesOnce = requirement({
  id: 'proxy/applies-once',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: 'A change that stays is rolled out once on unpausing, straight to the last value.',
  check: (history) =>
    forEvery('unpaused pool', pausesIn(history), (pause) => {
      const { pool, start, end, retargetings } = pause;
      const changes = proxyChanges(history, 'ControllerConfig', pause);
      const last = changes.at(-1);
      if (!end || !last || changes.length < 2 || revertIn(history, 'ControllerConfig', pause))
        return inconclusive('no pool was unpaused after two proxy changes');
      const story = [...changes, ...retargetings, end].map(({ event }) => event);
      const outdated = new Set(
        [start, ...retargetings.filter(({ rv }) => rv < last.rv)].map(({ after }) => after?.target),
      );
      const sent = assignments(history, pool, end.rv);
      const detour = sent.find(({ after }) => outdated.has(after?.desiredConfig));
      if (detour)
        return fail(`${detour.key} was sent to a config from before the last proxy change`, ...story, {
          event: detour.event,
          note: 'outdated',
        });
      const again = sent.find(({ key }, index) => sent.findIndex((other) => other.key === key) < index);
      if (again)
        return fail(
          `${again.key} was updated twice for one change`,
          end.event,
          ...sent.filter(({ key }) => key === again.key).map(({ event }) => event),
        );
      const outcome = eventually(history, {
        since: end.rv,
        shortfall: (cluster) =>
          outdated.has(cluster.get('MachineConfigPool', pool)?.target)
            ? {
                kind: 'MachineConfigPool',
                key: pool,
                reason: `pool ${pool} never got a config for the last proxy change`,
              }
            : poolShortfall(cluster, pool),
        witness: 'rolled out once',
        context: () => story,
      });
      // Otherwise the config that it rolled out may be a late one for the first change.
      return outcome.verdict === 'pass' && !retargetings.some(({ rv }) => rv < last.rv)
        ? inconclusive(`the first proxy change had not reached pool ${pool} when the last was made`)
        : outcome;
    }),
});
