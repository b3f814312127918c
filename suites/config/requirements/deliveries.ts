// Compares inspected hosts with what the administrator asked for.
import type { History } from '../../../helpers/history/history.js';
import { askedOf, type Difference, namedIn, targetDifferences, told } from '../../../helpers/openshift/config-model.js';
import { hostDifferences } from '../../../helpers/openshift/host-model.js';
import {
  allCommandsKnown,
  firstBoots,
  hostsShortfall,
  type PlacedHostEvent,
  placedHostEvents,
} from '../../../helpers/openshift/hosts.js';
import { isDone, poolOf } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { fail, inClause, inconclusive, type Outcome } from '../../../helpers/verdicts/requirement.js';
import { configChanges } from './sequences.js';
import { isDegraded } from '../../../helpers/openshift/pools.js';

/** Those that hold all that is compared. */
export const inspectionsIn = (history: History, node?: string): PlacedHostEvent[] =>
  placedHostEvents(history, (event) => event.found?.keys !== undefined && (node ?? event.node) === event.node);

export function poolAt(history: History, node: string, rv: number): string {
  const cluster = history.at(rv);
  const facts = cluster.get('Node', node);
  return (facts && poolOf(facts, cluster.all('MachineConfigPool'))) ?? '';
}

/** How the host differs from what was asked at the version `askedAt`. */
export function differencesAt(history: History, { node, rv, found }: PlacedHostEvent, askedAt = rv): Difference[] {
  const cluster = history.at(rv);
  const expectation = {
    asked: askedOf(history.at(askedAt), poolAt(history, node, rv)),
    named: namedIn(history.of('object')),
    rendered: cluster.get('MachineConfig', cluster.get('Node', node)?.currentConfig ?? ''),
    firstBoot: firstBoots(history).find((boot) => boot.node === node) ?? {},
  };
  return found ? hostDifferences(expectation, found) : [];
}

/** Whether the controller has had its say on the administrator's last change. */
function isTargetFinal(history: History, pool: string, rv: number): boolean {
  if (targetDifferences(history.at(rv), pool, namedIn(history.of('object'))).length === 0) return true;
  const changedAt = configChanges(history).findLast((change) => change.rv <= rv)?.rv ?? 0;
  const retargeting = history
    .changesOf('MachineConfigPool', pool)
    .findLast((change) => change.rv <= rv && change.before?.target !== change.after?.target);
  const since = retargeting?.rv ?? 0;
  return (
    since > changedAt &&
    history.of('expiry').some((expiry) => expiry.held.length === 0 && expiry.rv >= since && expiry.rv <= rv)
  );
}

/** Undefined when the node is Done, and its host is as it was asked to be. */
export function judgeInspection(history: History, inspection: PlacedHostEvent): Outcome | undefined {
  const { node, rv } = inspection;
  const [facts, pool] = [history.at(rv).get('Node', node), poolAt(history, node, rv)];
  if (!facts || !isDone(facts) || facts.currentConfig !== history.at(rv).get('MachineConfigPool', pool)?.target)
    return inconclusive(`${node} was not Done on its pool's target when it was inspected`);
  if (!isTargetFinal(history, pool, rv)) return inconclusive(`the controller did not render what was asked of ${node}`);
  const differences = differencesAt(history, inspection);
  if (!differences[0]) return undefined;
  const { subject, clause } = differences[0];
  const misrendered = targetDifferences(history.at(rv), pool, namedIn(history.of('object'))).some(
    (one) => one.subject === subject,
  );
  const change = configChanges(history).findLast((one) => one.rv <= rv);
  const story = [
    change?.event,
    placedHostEvents(history, (event) => event.node === node && event.injected === true).findLast(
      (event) => event.rv <= rv,
    ),
    history
      .changesOf('Node', node)
      .findLast((one) => one.rv <= rv && one.before?.currentConfig !== one.after?.currentConfig)?.event,
    { event: inspection, note: told(differences) },
  ];
  const reason = `${node} reports Done, but ${told(differences)}${misrendered ? ' (its rendered config is wrong too)' : ''}`;
  return inClause(clause, fail(reason, ...story));
}

/** The node comes to be Done on its pool's target, and its host is then as it was asked to be. */
export function delivered(history: History, node: string, since: number): Outcome {
  const known = allCommandsKnown(history);
  // An unknown command may be what applied the change, so then a host that looks wrong proves nothing.
  if (known.verdict !== 'pass') return known;
  const refused = history.of('host').findLast((event) => event.node === node && (event.exitCode ?? event.injected));
  const arrival = eventually(history, {
    since,
    shortfall(cluster) {
      const shortfall = hostsShortfall([node])(cluster);
      const facts = cluster.get('Node', node);
      // A node that failed stays cordoned, but that is not what went wrong.
      if (facts && isDegraded(facts))
        return {
          kind: 'Node',
          key: node,
          clause: 'degraded',
          reason: `${node} stayed ${facts.state}: ${facts.reason ?? 'no reason'}`,
        };
      return shortfall;
    },
    witness: `${node} got its config`,
    context: () => [configChanges(history).at(-1)?.event, refused],
  });
  if (arrival.verdict === 'fail' && ['Node untargeted', 'Node unacknowledged'].includes(arrival.clause ?? ''))
    return { ...arrival, doubt: "that may be the controller's doing" };
  if (arrival.verdict !== 'pass') return arrival;
  const last = inspectionsIn(history, node).findLast(({ rv }) => rv >= since);
  return last ? (judgeInspection(history, last) ?? arrival) : inconclusive(`${node} was not inspected in the end`);
}
