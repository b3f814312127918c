import { allCommandsKnown, firstBoots } from '../../../helpers/openshift/hosts.js';
import { allOf, forEvery, requirement } from '../../../helpers/verdicts/requirement.js';
import { delivered, inspectionsIn, judgeInspection, poolAt } from './deliveries.js';
import { shortestFailure } from './sequences.js';

const id = 'config/host-matches';

export const hostMatches = requirement({
  id,
  since: 2,
  level: 'core',
  role: 'daemon',
  kind: 'safety',
  promise:
    'A node that reports Done has exactly what the administrator asked for, whatever was added, changed or removed, and nothing else of its host is harmed. It never reports Done after a step has failed.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-78524',
  check(history) {
    const known = allCommandsKnown(history);
    if (known.verdict !== 'pass') return known;
    const inspections = inspectionsIn(history).map((event) => ({ ...event, outcome: judgeInspection(history, event) }));
    // A daemon that never reports Done must not pass. Elsewhere, or after a fault, it may stall for another reason.
    const isOwed = history.header.scenario.judges.includes(id) && history.of('fault').length === 0;
    const hosts = isOwed ? firstBoots(history).filter(({ own }) => own) : [];
    const ends = hosts.map(({ node, rv }) => ({
      node,
      rv: history.lastVersion,
      outcome: delivered(history, node, rv),
    }));
    const failures = [...inspections, ...ends].flatMap(({ node, rv, outcome }) =>
      outcome?.verdict === 'fail' && !outcome.doubt ? { pool: poolAt(history, node, rv), rv, outcome } : [],
    );
    const matched = forEvery('inspection', inspections, ({ outcome }) => outcome);
    return shortestFailure(history, failures) ?? allOf(matched, ...ends.map(({ outcome }) => outcome));
  },
});
