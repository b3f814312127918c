import { allReportedDone, firstBoots, hostsShortfall } from '../../../helpers/openshift/hosts.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { allOf, fail, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

const id = 'scale/daemon-stays-up';

export const daemonStaysUp = requirement({
  id,
  level: 'core',
  role: 'daemon',
  kind: 'safety',
  promise: 'Events on the host never crash the daemon or keep it from Done.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=1933772',
  check(history) {
    const events = history.of('host').filter(({ what }) => what === 'login' || what === 'health');
    const [first] = events;
    if (!first) return inconclusive('nothing happened on a host');
    for (const exit of history.of('process').filter(({ role, what }) => role === 'daemon' && what === 'exited')) {
      const cause = events.findLast(({ node, seq }) => node === exit.node && seq < exit.seq);
      if (cause)
        return fail(`the daemon on ${exit.node} exited after ${cause.detail}`, cause, { event: exit, note: 'a crash' });
    }
    // Elsewhere a daemon may stall for another reason, such as a host OS that it cannot handle.
    if (!history.header.scenario.judges.includes(id)) return inconclusive('the scenario is not about these events');
    const names = events.map(({ node }) => node);
    const outcome = eventually(history, {
      since: firstBoots(history).find(({ node }) => node === first.node)?.rv ?? 0,
      shortfall: hostsShortfall(names),
      witness: 'the daemon stayed up and reached Done',
      context: ({ key }) => events.filter(({ node }) => node === key),
    });
    const watched = history.of('settled').some(({ seq }) => seq > (events.at(-1)?.seq ?? 0));
    return outcome.verdict === 'pass' && !watched
      ? inconclusive('the daemon was not watched after the last event')
      : allOf(outcome, allReportedDone(history, names));
  },
});
