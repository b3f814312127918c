import { lastUpTo } from '../../../helpers/history/history.js';
import { allCommandsKnown, describeChange } from '../../../helpers/openshift/hosts.js';
import {
  allOf,
  fail,
  forEvery,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { type Update, updatesIn } from './updates.js';

function judgeUpdate({ node, config, targeting, steps, arrival, hostChanges, reboots }: Update): Outcome | undefined {
  const [reboot] = reboots;
  if (!reboot) return inconclusive('no update rebooted its host');
  const firstWith = (field: 'desiredDrain' | 'lastAppliedDrain', verb: string, after = 0): Update['arrival'] =>
    steps.find(
      (step) => step.rv > after && step.after?.[field]?.startsWith(verb) && step.after[field] !== step.before?.[field],
    );

  // A drain that an earlier update left acknowledged still stands.
  const drained = targeting.after?.lastAppliedDrain?.startsWith('drain-')
    ? targeting
    : firstWith('lastAppliedDrain', 'drain-');
  const early = hostChanges.find(({ rv }) => rv < (drained?.rv ?? Infinity));
  if (early) {
    const story = [
      targeting.event,
      firstWith('desiredDrain', 'drain-')?.event,
      { event: early, note: 'the drain is not acknowledged' },
      drained?.event,
    ];
    return fail(`the host of ${node} changed before its drain was acknowledged: ${describeChange(early)}`, ...story);
  }
  const uncordoned = firstWith('lastAppliedDrain', 'uncordon-', drained?.rv);
  const late = reboots.find(({ rv }) =>
    (lastUpTo(steps, rv) ?? targeting).after?.lastAppliedDrain?.startsWith('uncordon-'),
  );
  if (late)
    return fail(`${node} was rebooted after its drain had been undone`, drained?.event, uncordoned?.event, {
      event: late,
      note: 'the node is not drained',
    });
  if (!arrival) return inconclusive(`${node} did not finish its update`);
  const released = firstWith('lastAppliedDrain', 'uncordon-', reboot.rv);
  if (released && released.rv <= arrival.rv) return undefined;
  const story = [
    reboot,
    firstWith('desiredDrain', 'uncordon-', drained?.rv)?.event,
    { event: arrival.event, note: 'the uncordon is not acknowledged' },
  ];
  return fail(`${node} made ${config} its currentConfig before its uncordon was acknowledged`, ...story);
}

export const hostWaits = requirement({
  id: 'drain/host-waits',
  level: 'core',
  role: 'daemon',
  kind: 'safety',
  promise:
    'During an update that needs a reboot, the host changes only after the drain is acknowledged, and currentConfig advances only after the uncordon is.',
  live: { watched: true },
  check: (history) => allOf(forEvery('rebooting update', updatesIn(history), judgeUpdate), allCommandsKnown(history)),
});
