import { messageOf } from '../helpers/errors/setup-error.js';
import { plannedScenarios, type Plan } from '../helpers/history/saved-run.js';
import type { Scenario } from '../helpers/scenario/scenario.js';
import { scenarios } from '../suites/catalogue.js';
import { interruption } from './interruption.js';
import type { Job, Lab, LabListener } from './lab/lab.js';
import type { Order } from './lab/messages.js';
import { openLab } from './lab/open-lab.js';
import type { LabOptions } from './options.js';

export interface Performance {
  options: LabOptions;
  orders: Order[];
  jobs: Job[];
  allureResults: string;
  /** Where the cluster's own logs go, if a scenario fails or is inconclusive. */
  clusterLogs?: string;
  /** Gets the means to stop an order's scenarios. */
  listen(callOff: (order: number) => void): LabListener;
}

export function scenariosToRun(plan: Plan): Scenario[] {
  const planned = plannedScenarios(plan);
  return scenarios
    .filter(({ id }) => planned.includes(id))
    .sort((a, b) => Number(b.slow ?? false) - Number(a.slow ?? false));
}

/** Runs the jobs to their end, or until the user interrupts. Only then does it return, with no worker still writing. */
export async function perform(performance: Performance): Promise<'finished' | 'interrupted'> {
  const { options, orders, jobs, allureResults } = performance;
  let lab: Lab | undefined;
  let over = false;
  const end = (): void => {
    over = true;
    lab?.close();
  };
  const interrupted = interruption(end);
  const work = async (): Promise<'finished'> => {
    lab = await openLab(
      options,
      orders,
      jobs.length,
      performance.listen((order) => lab?.callOff(order)),
    );
    if (over) return 'finished';
    const roles = new Set(
      scenarios.filter(({ id }) => jobs.some((job) => job.order === 0 && job.scenario === id)).map(({ role }) => role),
    );
    const firstStarts = orders[0] && lab.tryFirstStarts(orders[0], [...roles]);
    const running = lab;
    const inMocha = import('./mocha/runner.js').then(({ runInMocha }) =>
      runInMocha(running, orders, jobs, allureResults),
    );
    await Promise.race([Promise.all([firstStarts, inMocha]), lab.pool.broken]);
    if (performance.clusterLogs && lab.wentWrong)
      await lab.provider
        .exportLogs?.(performance.clusterLogs)
        .catch((error: unknown) => console.error(`warning: ${messageOf(error)}`));
    return 'finished';
  };
  try {
    return await Promise.race([work(), interrupted]);
  } finally {
    end();
  }
}
