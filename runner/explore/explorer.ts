import { once } from 'node:events';
import type { Listener } from '../../helpers/harness/play.js';
import type { Role } from '../../helpers/history/events.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { Requirement } from '../../helpers/verdicts/requirement.js';
import type { Workload } from '../../helpers/world/workload.js';
import { type FailureGroup, FailureGroups, type TrialFailure } from './failure-groups.js';
import { pointsIn } from './points.js';
import type { Schedule } from './schedule.js';
import { type Candidate, candidatesFor, distinct, likeliestFirst, pairsOf } from './space.js';
import { type Trial, trialId, type TrialResult } from './trial.js';

/** One workload as it is played for one role, and how far it has been explored. */
export interface SearchArea {
  workload: Workload;
  role: Role;
  /** The requirement that its undisturbed run must pass, if that is selected. */
  witness: string | undefined;
  points: number;
  distinctPoints: number;
  /** The schedules that are to be tried. Undefined until its undisturbed run has shown them. */
  size: number | undefined;
  tried: number;
  /** Trials whose point never came. */
  missed: number;
}

export type Play = (trial: Trial, selected: Requirement[], listener: Listener) => Promise<TrialResult>;

export interface SearchOptions {
  seed: number;
  /** In each trial. 1 by default. */
  disturbances?: number;
  /** Whether a schedule is this shard's. */
  owns(schedule: Schedule): boolean;
  /** The trial's history is of no further use. */
  discard(trial: Trial): void;
  confirmed(proof: TrialFailure): void;
  /** Called after each trial, so that a run that is killed keeps what it had found. */
  changed(): void;
}

/** A trial that left open whether a promise was kept. */
export interface Undecided {
  trial: Trial;
  area: SearchArea;
  reason: string;
}

type Task = (play: Play) => Promise<void>;

const replays = 3;

export const undisturbedTrial = ({ workload, role, witness }: SearchArea): Trial => {
  const schedule: Schedule = { version: 1, workload: workload.name, role };
  return { id: trialId(schedule), workload, schedule, judges: witness ? [witness] : [] };
};

const failuresOf = ({ findings }: TrialResult): Finding[] => findings.filter(({ verdict }) => verdict === 'fail');

function stallIn({ history }: TrialResult): string | undefined {
  const [expiry] = history.of('expiry');
  return expiry && `the target stalled before ${expiry.goal} (${[expiry.state, ...expiry.held].join('; ')})`;
}

/** Plays each workload undisturbed, then its schedules with the likeliest first, and replays what fails. */
export class Explorer {
  readonly groups = new FailureGroups();
  readonly undecided: Undecided[] = [];
  private readonly urgent: Task[];
  private candidates: (Candidate & { area: SearchArea; selected: Requirement[] })[] = [];
  private readonly ending = new AbortController();
  private readonly ended = once(this.ending.signal, 'abort');

  constructor(
    areas: SearchArea[],
    private readonly selected: Requirement[],
    private readonly options: SearchOptions,
  ) {
    this.urgent = areas.map((area) => (play) => this.survey(play, area));
  }

  /** Cuts the trials short, and starts no more. What has failed by now is still replayed. */
  finish(): void {
    this.ending.abort();
  }

  async explore(jobs: number | (() => number), play: Play): Promise<void> {
    const most = typeof jobs === 'number' ? (): number => jobs : jobs;
    const running = new Set<Promise<void>>();
    for (;;) {
      for (let task; running.size < most() && (task = this.next());) {
        const work: Promise<void> = task(play).then(() => {
          running.delete(work);
          this.options.changed();
        });
        running.add(work);
      }
      if (running.size === 0) return;
      await Promise.race(running);
    }
  }

  private next(): Task | undefined {
    if (this.urgent.length > 0) return this.urgent.shift();
    const candidate = this.ending.signal.aborted ? undefined : this.candidates.shift();
    return (
      candidate && ((play): Promise<void> => this.attempt(play, candidate.area, candidate.schedule, candidate.selected))
    );
  }

  private async survey(play: Play, area: SearchArea): Promise<void> {
    const { options } = this;
    const trial = undisturbedTrial(area);
    const leave = (reason: string): void => void this.undecided.push({ trial, area, reason });
    if (this.ending.signal.aborted) return leave('the budget ended before the workload was played');
    const result = await play(trial, this.selected, { notNeeded: this.ended });
    const failures = failuresOf(result);
    const { fresh } = this.groups.note(trial, failures);
    for (const group of fresh) await this.confirm(play, group);
    // What fails only now and then stays open, since a disturbance may make it fail every time.
    const rare = fresh.filter(({ proof }) => !proof).map(({ requirement }) => requirement);
    const selected = this.selected.filter(
      ({ id }) => rare.includes(id) || !failures.some(({ requirement }) => requirement === id),
    );
    const whole = rare.length > 0 && result.history.incomplete ? await this.playUnjudged(play, trial) : result;
    // Every trial would stall, or fail, as this one did.
    const flaw = stallIn(whole) ?? whole.history.incomplete;
    if (flaw) return failures.length > 0 ? undefined : leave(flaw);
    const points = pointsIn(whole.history, area.role, whole.steps);
    if (points.length === 0) return leave(`the ${area.role} wrote nothing`);
    const singles = selected.length > 0 ? candidatesFor(area.workload, area.role, points) : [];
    const space = options.disturbances === 2 ? pairsOf(singles, points) : singles;
    const own = space.filter(({ schedule }) => options.owns(schedule));
    Object.assign(area, { points: points.length, distinctPoints: distinct(points).length, size: own.length });
    const added = own.map((candidate) => ({ ...candidate, area, selected }));
    this.candidates = likeliestFirst([...this.candidates, ...added], options.seed);
  }

  /** With nothing to fail, it is not stopped early. */
  private async playUnjudged(play: Play, trial: Trial): Promise<TrialResult> {
    const again = { ...trial, id: `${trial.id}-unjudged`, judges: [] };
    const result = await play(again, [], { notNeeded: this.ended });
    this.options.discard(again);
    return result;
  }

  private async attempt(play: Play, area: SearchArea, schedule: Schedule, selected: Requirement[]): Promise<void> {
    const trial: Trial = { id: trialId(schedule), workload: area.workload, schedule, judges: [] };
    // What follows a broken core promise is mostly its echo.
    const failed = new AbortController();
    const result = await play(trial, selected, {
      notNeeded: Promise.race([this.ended, once(failed.signal, 'abort')]),
      onFailure: ({ requirement }) =>
        selected.some(({ id, level }) => id === requirement && level === 'core') && failed.abort(),
    });
    const failures = failuresOf(result);
    const { history, missed } = result;
    const cutShort = this.ending.signal.aborted && history.incomplete !== undefined && failures.length === 0;
    const owed = area.workload.owes[area.role]?.every((requirement) => selected.includes(requirement));
    const flaw = history.broke ? history.incomplete : owed && failures.length === 0 ? stallIn(result) : undefined;
    if (!cutShort && !history.broke) area[missed ? 'missed' : 'tried'] += 1;
    if (flaw && !cutShort) this.undecided.push({ trial, area, reason: flaw });
    const needed = this.suspect(trial, failures);
    if (!needed && (!flaw || cutShort)) this.options.discard(trial);
  }

  /** Says whether the trial's history may be needed as evidence. */
  private suspect(trial: Trial, failures: Finding[]): boolean {
    const { fresh, open } = this.groups.note(trial, failures);
    for (const group of fresh) this.urgent.unshift((play) => this.confirm(play, group));
    return open;
  }

  private async confirm(play: Play, group: FailureGroup): Promise<void> {
    const { options, groups } = this;
    const selected = this.selected.filter(({ id }) => id === group.requirement);
    for (let failed; !group.proof && (failed = groups.nextToReplay(group));) {
      for (let round = 1; round <= replays && !group.proof; round++) {
        const replay = { ...failed.trial, id: `${failed.trial.id}-replay-${group.number}`, judges: [], confirms: true };
        const result = await play(replay, selected, {});
        options.discard(replay);
        if (failuresOf(result).length > 0) group.proof = failed;
      }
      if (this.ending.signal.aborted) break;
    }
    group.underReview = false;
    if (group.proof) options.confirmed(group.proof);
  }
}
