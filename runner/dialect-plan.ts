// Which requirements and scenarios a target with a dialect is held to.
import { type Dialect, lacking } from '../helpers/dialect/dialect.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { AnyScenario } from '../helpers/world/scenario.js';
import { builtInCatalogue } from './catalogue.js';

export function fitting<S extends AnyScenario>(scenarios: S[], dialect: Dialect | undefined): S[] {
  return scenarios.filter(({ inDialects = [] }) => !dialect || !lacking(dialect.stored, inDialects));
}

/** Why the requirement does not apply, if it does not. `scenarios` are all that judge it. */
export function dialectSkip(
  requirement: Requirement,
  scenarios: AnyScenario[],
  dialect: Dialect | undefined,
): string | undefined {
  if (!dialect) return undefined;
  const { id, level, inDialects } = requirement;
  const { stored, promises } = dialect;
  if (!inDialects && builtInCatalogue.requirements.includes(requirement))
    return `it is about OpenShift's protocol, and the target speaks the dialect ${stored.name}`;
  const ofScenarios = fitting(scenarios, dialect).length > 0 ? [] : (scenarios[0]?.inDialects ?? []);
  const missing = lacking(stored, [...(inDialects ?? []), ...ofScenarios]);
  if (missing) return `the dialect ${stored.name} has no ${missing}`;
  return level === 'extended' && promises && !promises.includes(id)
    ? `the dialect ${stored.name} does not promise it`
    : undefined;
}
