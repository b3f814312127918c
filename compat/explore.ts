import type { Finding } from '../helpers/verdicts/finding.js';
import type { TrialFailure } from '../runner/explore/failure-groups.js';

export function shownAndTwins({ proof, sightings }: { proof?: TrialFailure; sightings: TrialFailure[] }): {
  shown: TrialFailure | undefined;
  twins: TrialFailure[];
} {
  const shown = proof ?? sightings[0];
  return { shown, twins: sightings.filter((sighting) => sighting !== shown) };
}

/** By the wording of the reason, in which every name and every count holds a digit. */
export const likenessOf = ({ requirement, reason }: Finding): string =>
  `${requirement} ${reason.replace(/[^\s,:()]*\d[^\s,:()]*/g, '#').replace(/pool \S+/g, 'pool #')}`;
