import type { Facts, Snapshot } from '../../../helpers/history/facts.js';
import { type Change, type History, madeBy, succeeded } from '../../../helpers/history/history.js';
import { cloudDelay, keySaves, machinesOf, nameOf, rotationShortfall } from '../../../helpers/openshift/windows.js';
import { eventually, type Shortfall } from '../../../helpers/verdicts/liveness.js';
import { counted, fail, inconclusive, type Outcome, type Proof } from '../../../helpers/verdicts/requirement.js';

export interface Deletion extends Change<'Machine'> {
  before: Facts<'Machine'>;
}

export function deletionsIn(history: History): Deletion[] {
  // The reply to the deletion of a collection carries no version of its members, which leaves them without an author.
  const swept = history
    .of('request')
    .some(
      (request) =>
        request.actor === 'windows' &&
        request.verb === 'deletecollection' &&
        request.resource === 'machines' &&
        succeeded(request),
    );
  return history
    .changesOf('Machine')
    .filter(
      (change): change is Deletion =>
        change.before?.deleting === false &&
        change.after?.deleting !== false &&
        (madeBy(change, 'windows') || (swept && !change.cause)),
    );
}

/** Its Node was configured at some time up to `rv`. Wiping or deleting the Node first does not make a deletion free. */
export const wasConfigured = (history: History, { node = '' }: Facts<'Machine'>, rv: number): boolean =>
  history.changesOf('Node', node).some((change) => change.rv <= rv && change.after?.windowsVersion !== undefined);

/** The deletions that the pace is about: those of a set's configured Machines. */
export const pacedDeletionsIn = (history: History): Deletion[] =>
  deletionsIn(history).filter(({ rv, before }) => before.set && wasConfigured(history, before, rv));

/** Each change that brought a readable key other than the last readable one. The first key is among them. */
export function newKeys(history: History): Change<'Secret'>[] {
  return keySaves(history)
    .filter(({ after }) => after?.keyHashes[0])
    .filter(({ after }, index, all) => after?.keyHashes[0] !== all[index - 1]?.after?.keyHashes[0]);
}

export const rotationIn = (history: History): Change<'Secret'> | undefined => newKeys(history).slice(1).at(-1);

/** Fails a deletion that leaves its set more than one configured Machine short. */
function paceOf(history: History, { key, rv, before, event }: Deletion): Outcome | undefined {
  const cluster = history.at(rv - 1);
  const replicas = cluster.get('MachineSet', before.set ?? '')?.replicas;
  if (replicas === undefined) return undefined;
  const serves = (machine: Facts<'Machine'>): boolean =>
    !machine.deleting && cluster.get('Node', machine.node ?? '') !== undefined && wasConfigured(history, machine, rv);
  const others = machinesOf(cluster, before.set).filter(([name]) => name !== key);
  const left = others.filter(([, machine]) => serves(machine)).length;
  if (left >= replicas - 1) return undefined;
  const earlier = deletionsIn(history).filter((deletion) => deletion.rv < rv && deletion.before.set === before.set);
  const unready = others.filter(([, machine]) => !machine.deleting && !serves(machine));
  return fail(
    `Machine ${nameOf(key)} was deleted, which left set ${nameOf(before.set ?? '')} with ${left} of its ${replicas} Machines configured`,
    newKeys(history).findLast((change) => change.rv < rv)?.event,
    ...earlier.slice(-2).map((deletion) => deletion.event),
    ...unready.slice(0, 2).flatMap(([name]) =>
      history
        .changesOf('Machine', name)
        .filter((change) => change.rv < rv)
        .slice(-1)
        .map((change) => ({ event: change.event, note: 'not configured yet' })),
    ),
    { event, note: `${replicas - left} short` },
  );
}

export function firstPaceFailure(history: History): Outcome | undefined {
  return pacedDeletionsIn(history)
    .map((deletion) => paceOf(history, deletion))
    .find(Boolean);
}

/** Each Machine is replaced once, and all end on the new key. */
export function completion(history: History, ...context: Proof[]): Outcome {
  const rotation = rotationIn(history);
  if (!rotation) return inconclusive('the key was not replaced');
  const originals = new Set(
    history
      .at(rotation.rv)
      .all('Machine')
      .flatMap(([key, { windows, set }]) => (windows && set ? [key] : [])),
  );
  if (originals.size === 0) return inconclusive('there was no Windows Machine');
  const again = deletionsIn(history).find(
    ({ key, rv, before }) => rv > rotation.rv && before.set && before.windows && !originals.has(key),
  );
  if (again) {
    const story = [
      rotation.event,
      history.changesOf('Machine', again.key)[0]?.event,
      { event: again.event, note: 'itself a replacement' },
    ];
    return fail(`the replacement ${nameOf(again.key)} was replaced again`, ...story);
  }
  const reaches = (shortfall: (cluster: Snapshot) => Shortfall | undefined): Outcome =>
    eventually(history, {
      since: rotation.rv,
      shortfall,
      witness: `${counted(originals.size, 'Machine')} replaced once, and on the new key`,
      context: () => [rotation.event, ...context],
    });
  const outcome = reaches((cluster) => rotationShortfall(cluster, originals));
  if (outcome.verdict !== 'fail' || !history.live) return outcome;

  // A user's budget or quota can hold a set up for ever, and that is not the operator's doing.
  const sets = new Set(history.changesOf('Machine').map(({ after }) => after?.set));
  let delay: string | undefined;
  const ownPart = reaches((cluster) => {
    const delays = new Map([...sets].map((set) => [set, set && cloudDelay(cluster, set)]));
    delay ??= [...delays.values()].find(Boolean);
    return cluster.all('Machine').length === 0 && delay
      ? undefined
      : rotationShortfall(cluster, originals, (set) => Boolean(delays.get(set)));
  });
  return ownPart.verdict === 'fail' ? ownPart : inconclusive(`the cloud or a budget held the rotation up: ${delay}`);
}
