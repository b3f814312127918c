import type { Facts } from '../../../helpers/history/facts.js';
import { lastUpTo } from '../../../helpers/history/history.js';
import { machinesOf, nameOf } from '../../../helpers/openshift/windows.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { deletionsIn, rotationIn } from './rotations.js';

export const keepsAReadyNode = requirement({
  id: 'windows/keeps-a-ready-node',
  level: 'extended',
  role: 'windows',
  kind: 'safety',
  promise: "It does not delete a set's last Ready node while a peer is NotReady.",
  check: (history) =>
    forEvery('deletion', deletionsIn(history), ({ key, rv, before, event }) => {
      const readiness = (at: number, { node = '' }: Facts<'Machine'>): boolean | undefined =>
        history.at(at).get('Node', node)?.ready;
      const peers = machinesOf(history.at(rv - 1), before.set).flatMap(([name, peer]) => (name === key ? [] : [peer]));
      const notReady = peers.find((peer) => readiness(rv, peer) === false);
      if (notReady && readiness(rv, before) && !peers.some((peer) => !peer.deleting && readiness(rv, peer))) {
        const failure = lastUpTo(
          history.changesOf('Node', notReady.node).filter((change) => change.before?.ready && !change.after?.ready),
          rv,
        );
        return fail(`Machine ${nameOf(key)} was deleted, which had the last Ready node of its set`, failure?.event, {
          event,
          note: `${notReady.node} is NotReady`,
        });
      }
      const rotatedAt = rotationIn(history)?.rv ?? 0;
      const hadChoice = machinesOf(history.at(rotatedAt), before.set).some(
        ([, machine]) => readiness(rotatedAt, machine) === false,
      );
      return hadChoice ? undefined : inconclusive('no set had a NotReady node');
    }),
});
