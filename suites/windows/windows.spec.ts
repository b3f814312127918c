import { describeScenario } from '../../helpers/scenario/spec.js';
import { windows } from './suite.js';

for (const scenario of windows.scenarios) describeScenario(scenario);
