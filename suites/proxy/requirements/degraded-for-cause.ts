import {
  type Change,
  fail,
  type History,
  inconclusive,
  isDegraded,
  isPausedBehind,
  madeBy,
  type Outcome,
  pass,
  requirement,
  type Snapshot,
} from '../../authoring.js';

type Report = Change<'ClusterOperator'>;

/** A paused master pool may be behind for as long as its status does not say otherwise. */
function hasCause(cluster: Snapshot): boolean {
  const master = cluster.get('MachineConfigPool', 'master');
  const unsure = master?.paused && (master.Updated !== 'True' || master.observedGeneration !== master.generation);
  return (
    isPausedBehind(cluster) ||
    unsure === true ||
    cluster.all('MachineConfigPool').some(([, pool]) => pool.Degraded === 'True') ||
    cluster.all('Node').some(([, node]) => isDegraded(node))
  );
}

/** The cluster at one version, and after each change that could matter up to another. */
function statesBetween(history: History, from: number, to: number): Snapshot[] {
  const changes = [...history.changesOf('MachineConfigPool'), ...history.changesOf('Node')];
  return [from, ...changes.map(({ rv }) => rv).filter((rv) => rv > from && rv <= to)].map((rv) => history.at(rv));
}

/** More than one failed request is an outage, which an operator may report. */
function hadOutage(history: History, { event }: Report): boolean {
  const hits = history
    .of('request')
    .filter(({ actor, fault, seq }) => actor === 'operator' && fault && seq < event.seq);
  return hits.length > 1;
}

/** The operator's view may be behind, so whatever held since it last turned the same way counts. */
function wrongTurn(history: History, turn: Report, since: number): Outcome | undefined {
  const states = statesBetween(history, since, turn.rv);
  if (turn.after?.Degraded !== 'True') {
    const onset = states.findIndex(isPausedBehind);
    if (onset < 0 || !states.slice(onset).every(isPausedBehind)) return undefined;
    const note = 'the cause still holds';
    return fail('the ClusterOperator stopped being Degraded while the paused master pool was behind', {
      event: turn.event,
      note,
    });
  }
  if (states.some(hasCause) || hadOutage(history, turn)) return undefined;
  const fault = history.of('request').findLast((request) => request.fault && request.seq < turn.event.seq);
  return fail(`the ClusterOperator went Degraded with no cause${fault ? ' but one failed request' : ''}`, fault, {
    event: turn.event,
    note: 'no paused master pool is behind',
  });
}

export const degradedForCause = requirement({
  id: 'proxy/degraded-for-cause',
  level: 'core',
  role: 'operator',
  kind: 'safety',
  since: 2,
  promise: 'The ClusterOperator stays Degraded while its cause holds, and one request that times out is no cause.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-38749',
  check(history) {
    const reports = history.changesOf('ClusterOperator').filter((report) => madeBy(report, 'operator'));
    // While it starts, it may be waiting for anything.
    const healthy = reports.find(({ after }) => after?.Available === 'True' && after.Degraded === 'False');
    if (!healthy) return inconclusive('the ClusterOperator was never healthy');
    const turns = reports.filter(
      ({ rv, before, after }) => rv > healthy.rv && (before?.Degraded === 'True') !== (after?.Degraded === 'True'),
    );
    for (const [index, turn] of turns.entries()) {
      const failure = wrongTurn(history, turn, (turns[index - 2] ?? healthy).rv);
      if (failure) return failure;
    }
    const settled = history.of('settled');
    const fault = history.of('request').find((request) => request.actor === 'operator' && request.fault);
    if (fault && settled.some(({ seq }) => seq > fault.seq)) return pass('it stayed healthy through a timeout');
    return turns[0] && settled.some(({ since, rv }) => since >= (turns[0]?.rv ?? 0) && rv < (turns[1]?.rv ?? Infinity))
      ? pass('it was Degraded for as long as the paused master pool was behind')
      : inconclusive('it was not watched after a timeout, nor while it was Degraded');
  },
});
