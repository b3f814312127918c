import { fail, forEvery, inconclusive, requirement } from '../../authoring.js';
import { assignments, pausesIn, settledBetween } from './pauses.js';

export const pausedHolds = requirement({
  id: 'proxy/paused-holds',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'Once it has seen the pause, no node of the pool gets a new desiredConfig. Updates under way may finish.',
  live: { observed: 'watched' },
  check: (history) =>
    forEvery('paused pool', pausesIn(history), ({ pool, start, end, retargetings }) => {
      const seen = history
        .changesOf('MachineConfigPool', pool)
        .find(({ rv, after }) => rv > start.rv && (after?.observedGeneration ?? 0) >= (start.after?.generation ?? 0));
      if (!seen) return inconclusive(`the status of pool ${pool} never showed that the pause was seen`);
      const [touched] = assignments(history, pool, seen.rv, end?.rv);
      if (touched && history.gapsIn('MachineConfigPool', start.rv, touched.rv).some(({ changed }) => changed))
        return inconclusive(`pool ${pool} may have been unpaused during a gap in its watch`);
      if (touched) {
        const story = [
          start.event,
          { event: seen.event, note: 'the pause is seen' },
          retargetings[0]?.event,
          { event: touched.event, note: 'the pool is paused' },
        ];
        return fail(`${touched.key} got a new desiredConfig while pool ${pool} was paused`, ...story);
      }
      if (!retargetings[0] || !settledBetween(history, retargetings[0].rv, end?.rv))
        return inconclusive(`pool ${pool} was not watched with a change waiting`);
      return end && assignments(history, pool, end.rv).length > 0
        ? undefined
        : inconclusive(`pool ${pool} was not seen to roll once unpaused`);
    }),
});
