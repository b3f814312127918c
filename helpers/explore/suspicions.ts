import type { Finding } from '../verdicts/finding.js';
import type { Trial } from './trial.js';

export interface Sighting {
  trial: Trial;
  failure: Finding;
}

/** Failures of one requirement for one kind of reason. It is a finding once a replay has confirmed it. */
export interface Suspicion {
  /** From 1. */
  number: number;
  requirement: string;
  /** Twins, in the order in which they were seen. */
  sightings: Sighting[];
  /** How many of them have been replayed. */
  replayed: number;
  underReview: boolean;
  /** The one that failed again. */
  proof?: Sighting;
}

/** Every name of a node, a Machine or a config holds a digit, and so does every count. */
export const likenessOf = ({ requirement, reason }: Finding): string =>
  `${requirement} ${reason.replace(/[^\s,:()]*\d[^\s,:()]*/g, '#').replace(/pool \S+/g, 'pool #')}`;

/** The sighting that stands for a suspicion, and the others. */
export function shownAndTwins({ proof, sightings }: Suspicion): { shown: Sighting | undefined; twins: Sighting[] } {
  const shown = proof ?? sightings[0];
  return { shown, twins: sightings.filter((sighting) => sighting !== shown) };
}

export class Suspicions {
  private readonly byLikeness = new Map<string, Suspicion>();

  get all(): Suspicion[] {
    return [...this.byLikeness.values()];
  }

  /** `fresh` are those that now need a replay. `open` says whether the trial may come to be the proof of any. */
  note(trial: Trial, failures: Finding[]): { fresh: Suspicion[]; open: boolean } {
    const noted = failures.map((failure) => {
      const suspicion = this.byLikeness.get(likenessOf(failure)) ?? {
        number: this.byLikeness.size + 1,
        requirement: failure.requirement,
        sightings: [],
        replayed: 0,
        underReview: false,
      };
      this.byLikeness.set(likenessOf(failure), suspicion);
      suspicion.sightings.push({ trial, failure });
      return suspicion;
    });
    const unproven = noted.filter(({ proof }) => !proof);
    const fresh = unproven.filter(({ underReview }) => !underReview);
    for (const suspicion of fresh) suspicion.underReview = true;
    return { fresh, open: unproven.length > 0 };
  }

  nextToReplay(suspicion: Suspicion): Sighting | undefined {
    const sighting = suspicion.sightings[suspicion.replayed];
    if (sighting) suspicion.replayed += 1;
    return sighting;
  }
}
