import { describeScenario } from '../../helpers/scenario/spec.js';
import { proxy } from './suite.js';

for (const scenario of proxy.scenarios) describeScenario(scenario);
