import { suggestion } from '../helpers/system/setup-error.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { Suite } from '../helpers/world/scenario.js';
import { config } from './config/suite.js';
import { drain } from './drain/suite.js';
import { proxy } from './proxy/suite.js';
import { scale } from './scale/suite.js';
import { windows } from './windows/suite.js';

export const builtInSuites: readonly Suite[] = [drain, scale, proxy, windows, config];

/** For a scenario of your own that judges one of nlc's requirements. */
export function builtInRequirement(id: string): Requirement {
  const all = builtInSuites.flatMap((suite) => suite.requirements);
  const found = all.find((known) => known.id === id);
  if (found) return found;
  const ids = all.map((known) => known.id);
  throw new Error(`${id} is not a built-in requirement. ${suggestion(id, ids)}`);
}
