import type { Finding } from '../../helpers/verdicts/finding.js';
import type { Trial } from './trial.js';

export interface TrialFailure {
  trial: Trial;
  failure: Finding;
}

/** Failures of one requirement in one clause. It is a finding once a replay has confirmed it. */
export class FailureGroup {
  /** In the order in which they were seen. */
  readonly seen: TrialFailure[] = [];
  /** How many of them have been replayed. */
  replayed = 0;
  underReview = false;
  /** The one that failed again. */
  proof?: TrialFailure;

  constructor(
    /** From 1. */
    readonly number: number,
    readonly requirement: string,
  ) {}
}

export const likenessOf = ({ requirement, clause }: Finding): string => `${requirement} ${clause}`;

/** The failure that stands for a group, and the others. */
export function shownAndAlike({ proof, seen }: FailureGroup): {
  shown: TrialFailure | undefined;
  alike: TrialFailure[];
} {
  const shown = proof ?? seen[0];
  return { shown, alike: seen.filter((failed) => failed !== shown) };
}

export class FailureGroups {
  private readonly byLikeness = new Map<string, FailureGroup>();

  get all(): FailureGroup[] {
    return [...this.byLikeness.values()];
  }

  /** `fresh` are those that now need a replay. `open` says whether the trial may come to be the proof of any. */
  note(trial: Trial, failures: Finding[]): { fresh: FailureGroup[]; open: boolean } {
    const noted = failures.map((failure) => {
      const group =
        this.byLikeness.get(likenessOf(failure)) ?? new FailureGroup(this.byLikeness.size + 1, failure.requirement);
      this.byLikeness.set(likenessOf(failure), group);
      group.seen.push({ trial, failure });
      return group;
    });
    const unproven = noted.filter(({ proof }) => !proof);
    const fresh = unproven.filter(({ underReview }) => !underReview);
    for (const group of fresh) group.underReview = true;
    return { fresh, open: unproven.length > 0 };
  }

  nextToReplay(group: FailureGroup): TrialFailure | undefined {
    const failed = group.seen[group.replayed];
    if (failed) group.replayed += 1;
    return failed;
  }
}
