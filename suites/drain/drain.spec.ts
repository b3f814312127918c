import { describeScenario } from '../../helpers/scenario/spec.js';
import { drain } from './suite.js';

for (const scenario of drain.scenarios) describeScenario(scenario);
