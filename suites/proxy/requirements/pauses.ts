import {
  type Change,
  fail,
  forEvery,
  type History,
  inconclusive,
  isSet,
  madeBy,
  type Outcome,
  poolOf,
  sameProxy,
} from '../../authoring.js';

/** The controller follows the ControllerConfig, and the operator the Proxy. */
export type ProxySource = 'ControllerConfig' | 'Proxy';

export interface Pause {
  pool: string;
  start: Change<'MachineConfigPool'>;
  end: Change<'MachineConfigPool'> | undefined;
  /** The changes that gave the pool a new target meanwhile. */
  retargetings: Change<'MachineConfigPool'>[];
}

export function pausesIn(history: History): Pause[] {
  return history
    .changesOf('MachineConfigPool')
    .filter(({ before, after }) => after?.paused && !before?.paused)
    .map((start) => {
      const later = history.changesOf('MachineConfigPool', start.key).filter(({ rv }) => rv > start.rv);
      const end = later.find(({ after }) => !after?.paused);
      const retargetings = later.filter(
        ({ rv, before, after }) => rv < (end?.rv ?? Infinity) && before?.target !== after?.target,
      );
      return { pool: start.key, start, end, retargetings };
    });
}

export function proxyChanges(
  history: History,
  source: ProxySource,
  { start, end }: Partial<Pause> = {},
): Change<ProxySource>[] {
  return history
    .changesOf(source)
    .filter(
      ({ rv, before, after }) =>
        before && !sameProxy(before, after) && rv > (start?.rv ?? 0) && rv < (end?.rv ?? Infinity),
    );
}

/** The change that took the proxy back to what it was when the pause began, if the pause ends so. */
export function revertIn(history: History, source: ProxySource, pause: Pause): Change<ProxySource> | undefined {
  const changes = proxyChanges(history, source, pause);
  return changes.length > 1 && sameProxy(changes[0]?.before, changes.at(-1)?.after) ? changes.at(-1) : undefined;
}

/**
 * Why a pool's target may differ after a revert through nobody's fault. On a live cluster others write MachineConfigs
 * too, as OpenShift's controller does for every pool when a proxy change restarts it.
 */
export function otherConfigChange(history: History, { pool, start, end }: Pause): Outcome | undefined {
  if (!history.live) return undefined;
  const during = ({ rv }: Change): boolean => rv > start.rv && rv < (end?.rv ?? Infinity);
  const [was, is] = [start.after, history.at(end?.rv ?? history.lastVersion).get('MachineConfigPool', pool)];
  const sources = (facts: typeof was): string => String(facts?.sources?.toSorted());
  // Where a pool does not list its sources, only the configs of the run's own pool are recorded.
  const changed =
    was?.sources && is?.sources
      ? sources(was) !== sources(is)
      : pool !== 'master' &&
        history.changesOf('MachineConfig').some((change) => during(change) && !(change.before && change.after));
  return changed && was?.target !== is?.target
    ? inconclusive(`pool ${pool} got other MachineConfigs while it was paused`)
    : undefined;
}

/** Every new `desiredConfig` or `desiredImage` that the controller gave a node of the pool, a way back to its current one included. */
export function assignments(history: History, pool: string, after: number, before = Infinity): Change<'Node'>[] {
  return history.changesOf('Node').filter((change) => {
    const { rv, before: old, after: node } = change;
    const assigned =
      rv > after &&
      rv < before &&
      old &&
      node &&
      (old.desiredConfig !== node.desiredConfig || old.desiredImage !== node.desiredImage) &&
      madeBy(change, 'controller');
    return assigned && poolOf(node, history.at(rv).all('MachineConfigPool')) === pool;
  });
}

export const settledBetween = (history: History, after: number, before = Infinity): boolean =>
  history.of('settled').some(({ since, rv }) => since >= after && rv < before);

/** The changes of the proxy that were made while every pool was paused, and that set one. */
export function settingsWhilePaused(history: History): Change<ProxySource>[] {
  return proxyChanges(history, 'Proxy').filter(
    ({ rv, after }) =>
      isSet(after) &&
      history
        .at(rv)
        .all('MachineConfigPool')
        .every(([, pool]) => pool.paused),
  );
}

/** Pause, set, revert, unpause: until the next real change, no node may be touched. */
export function noMaintenance(
  history: History,
  source: ProxySource,
  wanted: (pause: Pause, revert: Change) => boolean,
): Outcome {
  return forEvery('reverted pool', pausesIn(history), (pause) => {
    const { pool, start, end, retargetings } = pause;
    const revert = revertIn(history, source, pause);
    if (!revert || !end || start.after?.Updated !== 'True' || !wanted(pause, revert))
      return inconclusive('no Updated pool was paused, changed, reverted and unpaused');
    const realChange = history.changes.find(
      (change) =>
        change.rv > end.rv &&
        (change.kind === source
          ? proxyChanges(history, source).includes(change as Change<ProxySource>)
          : change.kind === 'MachineConfig' && change.cause?.harness),
    );
    const changes = proxyChanges(history, source, pause);
    const [touched] = assignments(history, pool, changes[0]?.rv ?? end.rv, realChange?.rv);
    const excuse = touched && touched.rv < end.rv ? undefined : otherConfigChange(history, pause);
    if (excuse) return excuse;
    if (touched) {
      const story = [
        start.event,
        ...changes.map(({ event }) => event),
        ...retargetings.map(({ event }) => event),
        end.event,
      ];
      const [when, note] =
        touched.rv < end.rv
          ? [`while pool ${pool} was paused`, 'the pool is paused']
          : ['although the proxy change had been reverted', 'nothing is left to change'];
      return fail(`${touched.key} was sent to a new config ${when}`, ...story, {
        event: touched.event,
        note,
      });
    }
    if (retargetings.length === 0) return inconclusive(`the proxy change never reached pool ${pool}`);
    if (source === 'Proxy' && end.after?.target !== start.after.target)
      return inconclusive(`the revert had not reached pool ${pool} when it was unpaused`);
    if (!settledBetween(history, end.rv, realChange?.rv))
      return inconclusive(`pool ${pool} was not watched after it was unpaused`);
    return realChange && assignments(history, pool, realChange.rv).length > 0
      ? undefined
      : inconclusive(`pool ${pool} was not seen to roll for a real change`);
  });
}

export const bug = 'https://bugzilla.redhat.com/show_bug.cgi?id=2005694';
