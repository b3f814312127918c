import type { HistoryEvent } from '../history/events.js';
import type { History } from '../history/history.js';
import { narrate } from '../history/narrate.js';
import { messageOf } from '../system/setup-error.js';
import { diagnoseDoubt, diagnoseFailure, type Diagnosis, logToRead } from './diagnosis.js';
import { type Evidence, inconclusive, type Outcome, type Requirement } from './requirement.js';

export interface EvidenceLine {
  seq: number;
  ms: number;
  actor: string;
  text: string;
  note?: string;
}

/** What one history says of one requirement. */
export interface Finding {
  requirement: string;
  scenario: string;
  verdict: Outcome['verdict'];
  reason: string;
  evidence?: EvidenceLine[];
  /** Equal for failures that break a requirement in the same way, on whichever object and however they are worded. */
  clause?: string;
  /** The file that replays its scenario, if that was a trial of an exploration. */
  schedule?: string;
  /** The rest is for one that did not pass. These flags of `nlc run` select it again. */
  select?: string[];
  diagnosis?: Diagnosis;
  /** The name of the log to read first. */
  log?: string;
  /** Where that log is, and its last lines. A report adds this. */
  logEnd?: { path: string; lines: string[] };
  /** For one that is inconclusive, the requirements that failed in its scenario. A report adds this. */
  failedThere?: string[];
}

export function faultsNotFired(history: History, { optional }: { optional: boolean }): string[] {
  const faults = history.of('fault');
  const fired = new Set(faults.filter(({ phase }) => phase === 'fired').map(({ id }) => id));
  return faults
    .filter((fault) => fault.phase === 'armed' && fault.optional === optional && !fired.has(fault.id))
    .map(({ description }) => description);
}

export function isReadBy({ header }: Pick<History, 'header'>, requirement: Requirement): boolean {
  if (header.roles[requirement.role]?.playedBy !== 'target') return false;
  return (
    [...header.scenario.judges, ...(header.scenario.watches ?? [])].includes(requirement.id) ||
    (requirement.kind === 'safety' && header.scenario.level === 'core')
  );
}

function outcomeOf(requirement: Requirement, history: History): Outcome {
  const outcome = requirement.check(history);
  if (outcome.verdict === 'fail') return outcome;
  if (history.incomplete) return inconclusive(history.incomplete);
  const [unfired] = faultsNotFired(history, { optional: false });
  return unfired && outcome.verdict === 'pass' ? inconclusive(`a fault never fired: ${unfired}`) : outcome;
}

function evidenceLines(history: History, evidence: Evidence[]): EvidenceLine[] {
  const lines = new Map<number, EvidenceLine>();
  for (const { event, note } of evidence) {
    const { seq, ms } = event;
    lines.set(seq, { seq, ms, ...narrate(history, event), note: note ?? lines.get(seq)?.note });
  }
  return [...lines.values()].sort((a, b) => a.seq - b.seq);
}

function subjectOf(event: HistoryEvent): string {
  if (event.type === 'request') return `${event.verb} ${event.resource}`;
  return 'kind' in event ? event.kind : 'what' in event ? `${event.type} ${event.what}` : event.type;
}

/** What the deciding events are about. Those are the changes, the last event, and any that has a note. */
function clauseOf(evidence: Evidence[]): string {
  const deciding = evidence.filter(
    ({ event, note }, index) => 'kind' in event || note !== undefined || index === evidence.length - 1,
  );
  return [...new Set(deciding.map(({ event }) => subjectOf(event)))].sort().join(', ');
}

/** What looks broken, with who else could have broken it. */
function doubtIn({ header }: History, { id }: Requirement, outcome: Outcome): string | undefined {
  const doubt = outcome.verdict === 'fail' ? (outcome.doubt ?? header.doubts?.[id]) : undefined;
  return doubt && `${outcome.reason}, but ${doubt}`;
}

/** An observation sees all that anyone does on a cluster, so a doubt about what it cannot pass anyway is no verdict. */
const onlyRemarks = ({ header }: History, { id }: Requirement): boolean =>
  header.doubts !== undefined && !header.scenario.judges.includes(id);

/** A doubt that `findingIn` leaves out. */
export function remarkIn(history: History, requirement: Requirement): string | undefined {
  if (!isReadBy(history, requirement) || !onlyRemarks(history, requirement)) return undefined;
  try {
    return doubtIn(history, requirement, requirement.check(history));
  } catch {
    // `findingIn` tells of that.
    return undefined;
  }
}

/** A trial is played from its schedule, and an observation is not played at all. */
function selectionOf({ header }: History, { id, level }: Requirement): string[] {
  if (header.scenario.watches ?? header.doubts) return ['--only', id];
  const countsAnyway = level === 'core' || header.scenario.level === 'extended';
  return ['--only', header.scenario.id, ...(countsAnyway ? [] : ['--level', level])];
}

function storyOfFailure(history: History, requirement: Requirement, proof: Evidence[]): Partial<Finding> {
  return {
    evidence: evidenceLines(history, proof),
    select: selectionOf(history, requirement),
    diagnosis: diagnoseFailure(history, proof),
    log: logToRead(history, requirement.role, proof, false),
  };
}

function storyOfDoubt(history: History, requirement: Requirement): Partial<Finding> {
  const { diagnosis, evidence } = diagnoseDoubt(history, faultsNotFired(history, { optional: false }));
  return {
    evidence: evidenceLines(history, evidence),
    select: selectionOf(history, requirement),
    diagnosis,
    log: logToRead(history, requirement.role, evidence, true),
  };
}

/** Undefined when the history has no say: a scenario that does not name a requirement can only fail it. */
export function findingIn(history: History, requirement: Requirement): Finding | undefined {
  if (!isReadBy(history, requirement)) return undefined;
  const { id: scenario, judges } = history.header.scenario;
  const subject = { requirement: requirement.id, scenario };
  const doubted = (reason: string): Finding => ({
    ...subject,
    verdict: 'inconclusive',
    reason,
    ...storyOfDoubt(history, requirement),
  });
  try {
    const outcome = outcomeOf(requirement, history);
    const finding = { ...subject, verdict: outcome.verdict, reason: outcome.reason };
    const doubt = doubtIn(history, requirement, outcome);
    if (doubt) return onlyRemarks(history, requirement) ? undefined : doubted(doubt);
    if (outcome.verdict === 'fail') {
      const clause = outcome.clause ?? clauseOf(outcome.evidence);
      return { ...finding, clause, ...storyOfFailure(history, requirement, outcome.evidence) };
    }
    if (!judges.includes(requirement.id)) return undefined;
    return outcome.verdict === 'pass' ? finding : doubted(outcome.reason);
  } catch (error) {
    // Told in any scenario, since the failure that it missed could be in any.
    return doubted(`the checker broke: ${messageOf(error)}`);
  }
}
