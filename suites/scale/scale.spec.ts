import { describeScenario } from '../../helpers/scenario/spec.js';
import { scale } from './suite.js';

for (const scenario of scale.scenarios) describeScenario(scenario);
