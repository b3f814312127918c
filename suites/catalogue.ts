import type { Scenario, Suite } from '../helpers/scenario/scenario.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import { drain } from './drain/suite.js';
import { proxy } from './proxy/suite.js';
import { scale } from './scale/suite.js';
import { windows } from './windows/suite.js';

export const suites: Suite[] = [drain, scale, proxy, windows];
export const requirements: Requirement[] = suites.flatMap((suite) => suite.requirements);
export const scenarios: Scenario[] = suites.flatMap((suite) => suite.scenarios);
