import { describeScenario } from '../../helpers/scenario/spec.js';
import { scenarios } from '../../suites/catalogue.js';
import { suitesVariable } from '../own-suites/variable.js';

const ownSuites = process.env[suitesVariable];
if (ownSuites) await (await import('../own-suites/load.js')).loadSuites(JSON.parse(ownSuites) as string[]);

/** What each of the runner's one-line spec files calls. */
export function describeJob(order: number, scenarioId: string, selected: string[]): void {
  const scenario = scenarios.find(({ id }) => id === scenarioId);
  if (!scenario) throw new Error(`unknown scenario ${scenarioId}`);
  describeScenario(
    scenario,
    scenario.judges.filter(({ id }) => selected.includes(id)),
    order,
  );
}
