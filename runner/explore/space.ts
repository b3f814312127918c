// Which disturbances are worth a trial at which points, and in what order.
import type { Role } from '../../helpers/history/events.js';
import { sha256 } from '../../helpers/history/saved-run.js';
import { awaitsAcknowledgement } from '../../helpers/openshift/pools.js';
import type { Move, Workload } from '../../helpers/world/workload.js';
import type { Point } from './points.js';
import {
  describeSchedule,
  type Disturbance,
  disturbancesOf,
  faultsAtWrite,
  isCondition,
  isMove,
  type Schedule,
} from './schedule.js';

export interface Candidate {
  schedule: Schedule;
  /** Higher is likelier to break a promise. */
  likelihood: number;
}

const weights: Record<Point['weight'], number> = { act: 6, tell: 4, report: 1 };

/** Error paths and caches are tested least, since their authors can hardly provoke them. */
const likelihoodOf = (disturbance: Disturbance): number => (disturbance === 'kill' ? 3 : isMove(disturbance) ? 2 : 4);

function firstOfEach(points: Point[], key: (point: Point) => string): Point[] {
  const seen = new Set<string>();
  return points.filter((point) => !seen.has(key(point)) && seen.add(key(point)));
}

export const distinct = (points: Point[]): Point[] => firstOfEach(points, ({ step, likeness }) => step + likeness);

function faultsAt({ write, command, weight }: Point): readonly Disturbance[] {
  if (write) return faultsAtWrite(write);
  // To be killed before a read is to be killed before the next change.
  return !command ? [] : weight === 'report' ? ['fail-command'] : ['fail-command', 'kill'];
}

function fitsAt(move: Move, { write, command, node, awaited }: Point): boolean {
  if (move === 'uncordon') return node?.unschedulable === true && (awaited ?? awaitsAcknowledgement(node));
  if (move === 'add-node') return write?.field === 'unschedulable';
  if (move === 'protect-pod') return write?.field === 'unschedulable' && write.to === true;
  if (move === 'not-ready' || move === 'degrade')
    return write?.field === 'desiredConfig' || write?.field === 'lastAppliedDrain';
  if (move === 'taint') return write?.field === 'taints';
  if (move === 'cordon' && node?.unschedulable) return false;
  if (!write && !command) return move !== 'pause';
  // A pool's condition is about its nodes too.
  return node !== undefined || (write?.resource === 'machineconfigpools' && write.to !== undefined);
}

/** Faults are tried in each step. A move is tried where its point first occurs, and when all is at rest. */
export function candidatesFor(workload: Workload, role: Role, points: Point[]): Candidate[] {
  const rest: Point = { step: workload.steps.at(-1)?.name ?? '', likeness: 'rest', weight: 'tell' };
  const at = ({ step, write, command, nth = 1, weight }: Point, disturbance: Disturbance): Candidate => ({
    schedule: { version: 1, workload: workload.name, role, disturbance, step, write, command, ...(nth > 1 && { nth }) },
    likelihood: weights[weight] * likelihoodOf(disturbance),
  });
  return [
    ...distinct(points).flatMap((point) => faultsAt(point).map((fault) => at(point, fault))),
    ...[...firstOfEach(points, ({ likeness }) => likeness), rest].flatMap((point) =>
      workload.moves.filter((move) => fitsAt(move, point)).map((move) => at(point, move)),
    ),
  ];
}

/**
 * Two disturbances in one trial: a condition that lasts, and another one that comes under it. That is at a later point of
 * the step, or for a stale watch also at the same write.
 */
export function pairsOf(singles: Candidate[], points: Point[]): Candidate[] {
  const positionOf = ({ schedule: { step, write, command } }: Candidate): number =>
    points.findIndex((point) => point.step === step && point.write === write && point.command === command);
  const placed = singles.map((single) => ({ ...single, position: positionOf(single) }));
  return placed.flatMap(({ schedule, likelihood, position }) => {
    const { disturbance: first, step } = schedule;
    if (!first || !isCondition(first)) return [];
    return placed.flatMap((second): Candidate | [] => {
      const [and] = disturbancesOf(second.schedule);
      const distance = second.position - position;
      const comesUnder = distance > 0 || (distance === 0 && first === 'stale-watch');
      if (!and || and.disturbance === first || second.schedule.step !== step || !comesUnder) return [];
      // The nearer it comes, the likelier it is that the condition still holds.
      return { schedule: { ...schedule, and }, likelihood: (likelihood * second.likelihood) / (1 + distance) };
    });
  });
}

const hashOf = (text: string): number => parseInt(sha256(text).slice(0, 8), 16);

/** The seed orders those that are equally likely. */
export function likeliestFirst<T extends Candidate>(candidates: T[], seed: number): T[] {
  const lots = new Map(candidates.map((one) => [one, hashOf(`${seed} ${describeSchedule(one.schedule)}`)]));
  return candidates.toSorted((a, b) => b.likelihood - a.likelihood || (lots.get(a) ?? 0) - (lots.get(b) ?? 0));
}

/** From 1. Shards agree on it without a word, even if their undisturbed runs counted differently. */
export const shardOf = (schedule: Schedule, count: number): number =>
  (hashOf(describeSchedule({ ...schedule, nth: undefined, and: schedule.and && { ...schedule.and, nth: undefined } })) %
    count) +
  1;
