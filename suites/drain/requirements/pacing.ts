import type { NodeFacts, PoolFacts } from '../../../helpers/history/facts.js';
import { type Change, type History, isKind } from '../../../helpers/history/history.js';
import {
  allowedUnavailable,
  isAvailable,
  isDegraded,
  isDone,
  isTargeting,
  poolOf,
} from '../../../helpers/openshift/pools.js';
import { doubtful, fail, forEvery, type Outcome } from '../../../helpers/verdicts/requirement.js';
import { dialectPacing } from './dialect-pacing.js';

/** A node that failed on a config which the pool has left behind is not out until it is given the new one. */
function isOut(node: NodeFacts, pool: PoolFacts): boolean {
  return (
    !node.ready || node.unschedulable || !(isDone(node) || (isDegraded(node) && node.desiredConfig !== pool.target))
  );
}

interface Tally {
  size: number;
  /** Each node that is out, with the change that took it out. */
  out: Map<string, Change<'Node'>>;
  /**
   * How many more nodes the controller may take. Room that it could have seen stays its own until it is used, because
   * no controller can know of a node that failed a moment before its write.
   */
  room: number;
}

/** Follows the changes of a history, and keeps count of every pool. */
class Census {
  readonly pools = new Map<string, PoolFacts>();
  readonly tallies = new Map<string, Tally>();
  private readonly nodes = new Map<string, Change<'Node'>>();

  poolChanged({ key, before, after }: Change<'MachineConfigPool'>): void {
    if (after) this.pools.set(key, after);
    else this.pools.delete(key);
    const newRollout = before?.target !== after?.target || before?.paused !== after?.paused;
    if (newRollout || JSON.stringify(before?.nodeSelector) !== JSON.stringify(after?.nodeSelector)) {
      const rooms = new Map([...this.tallies].map(([name, { room }]) => [name, name === key ? 0 : room]));
      this.tallies.clear();
      for (const name of this.pools.keys())
        this.tallies.set(name, { size: 0, out: new Map(), room: rooms.get(name) ?? 0 });
      for (const change of this.nodes.values()) this.count(change, change.after, 1);
    }
  }

  nodeChanged(change: Change<'Node'>): void {
    const since = this.count(change, change.before, -1);
    this.count(since ?? change, change.after, 1);
    this.nodes.set(change.key, change);
  }

  noteRoom(): void {
    for (const [name, tally] of this.tallies) tally.room = Math.max(tally.room, this.allowed(name) - tally.out.size);
  }

  allowed(name: string): number {
    const pool = this.pools.get(name);
    return pool ? allowedUnavailable(pool, this.tallies.get(name)?.size ?? 0) : 0;
  }

  /** Adds a node to its pool or takes it off, and returns the change that had it out before. */
  private count(change: Change<'Node'>, node: NodeFacts | undefined, step: 1 | -1): Change<'Node'> | undefined {
    const name = (node && poolOf(node, this.pools)) ?? '';
    const [pool, tally] = [this.pools.get(name), this.tallies.get(name)];
    if (!node || !pool || !tally) return undefined;
    const since = tally.out.get(change.key);
    tally.size += step;
    if (step > 0 && isOut(node, pool)) tally.out.set(change.key, change);
    else tally.out.delete(change.key);
    return since;
  }
}

const shownNodes = 6;

function overrun(change: Change<'Node'>, pool: string, { out }: Tally, allowed: number): Outcome {
  return fail(
    `${change.key} was targeted, which put ${out.size} nodes of pool ${pool} out where maxUnavailable allows ${allowed}`,
    ...[...out.values()]
      .filter(({ key }) => key !== change.key)
      .slice(-shownNodes)
      .map(({ key, event }) => ({ event, note: `${key} is out` })),
    { event: change.event, note: `${out.size} out, ${allowed} allowed` },
  );
}

/** Room is carried along, so a change of a pool that was missed also puts all later counts in doubt. */
function gapBefore(history: History, { key, rv }: Change<'Node'>): Outcome | undefined {
  const hidden = history.gapsIn('MachineConfigPool', 0, rv).some((gap) => gap.changed || gap.rv >= rv);
  return hidden ? doubtful(`${key} was targeted`, 'the watch on pools had had a gap') : undefined;
}

/** Judges every time that the controller took an available node. */
export function pacing(history: History): Outcome {
  if (history.header.dialect) return dialectPacing(history, history.header.dialect);
  const census = new Census();
  const outcomes: (Outcome | undefined)[] = [];
  for (const change of history.changes) {
    if (isKind(change, 'MachineConfigPool')) census.poolChanged(change);
    else if (!isKind(change, 'Node')) continue;
    else {
      const { before } = change;
      const pool = before && isTargeting(change) ? poolOf(before, census.pools) : undefined;
      const tally = census.tallies.get(pool ?? '');
      const hidden = isTargeting(change) && gapBefore(history, change);
      if (hidden) outcomes.push(hidden);
      const wasOut = tally?.out.has(change.key);
      census.nodeChanged(change);
      if (before && pool && tally && !wasOut) {
        if (isAvailable(before) && !hidden)
          outcomes.push(tally.room < 1 ? overrun(change, pool, tally, census.allowed(pool)) : undefined);
        tally.room -= 1;
      }
    }
    census.noteRoom();
  }
  return forEvery('targeted node', outcomes, (outcome) => outcome);
}
