// The profiles that a target file claims, and those that `--require` asks for.
import { SetupError, suggestion } from '../helpers/system/setup-error.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { Catalogue } from './catalogue.js';
import { groupsOf, profileOf } from './selection.js';

type WhySkipped = (requirement: Requirement) => string | undefined;

const coreOf = ({ requirements }: Catalogue, name: string): Requirement[] =>
  requirements.filter((requirement) => requirement.level === 'core' && groupsOf(requirement).includes(name));

function firstSkip(core: Requirement[], whySkipped: WhySkipped): string | undefined {
  const skipped = core.find(whySkipped);
  return skipped && `${skipped.id} would be skipped (${whySkipped(skipped)})`;
}

export function assertRequired(catalogue: Catalogue, required: string[], whySkipped: WhySkipped): void {
  const known = [...new Set(catalogue.requirements.flatMap(groupsOf))];
  for (const name of required) {
    if (!known.includes(name))
      throw new SetupError(`--require ${name}: unknown suite or role. ${suggestion(name, known)}`);
    const skip = firstSkip(coreOf(catalogue, name), whySkipped);
    if (skip) throw new SetupError(`--require ${name}: ${skip}. Make it run, or require less.`);
  }
}

/** A suite stands for all of its profiles. A claim that no run of this target could meet is refused. */
export function claimedProfiles(catalogue: Catalogue, claims: string[], whySkipped: WhySkipped): string[] {
  const known = [...new Set(catalogue.requirements.filter(({ level }) => level === 'core').flatMap(groupsOf))];
  const profiles = claims.flatMap((name) => {
    if (!known.includes(name))
      throw new SetupError(
        `The target file claims ${name}, which is no profile. ${suggestion(name, known)} If it is of your own suite, add --suite FILE.`,
      );
    const core = coreOf(catalogue, name);
    const skip = firstSkip(core, whySkipped);
    if (skip) throw new SetupError(`The target file claims ${name}, but ${skip}. Make it run, or claim less.`);
    return core.map(profileOf);
  });
  return [...new Set(profiles)];
}
