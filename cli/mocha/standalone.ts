// The set-up for `npx mocha suites/drain/drain.spec.ts`: a lab with the target that NLC_TARGET names.
import { resolve } from 'node:path';
import { localNeeds } from '../../clusters/local/provider.js';
import { writePlan } from '../../helpers/history/saved-run.js';
import { chooseTarget } from '../choose-target.js';
import { openLab, orderFor } from '../lab/open-lab.js';
import { defaultNodes, type RunOptions } from '../options.js';
import { prepareOutFolder } from '../out-folder.js';
import { planRun } from '../plan.js';

export { mochaHooks } from './hooks.js';

export async function mochaGlobalSetup(): Promise<void> {
  const options: RunOptions = {
    target: process.env.NLC_TARGET ?? 'reference',
    defect: process.env.NLC_DEFECT,
    cluster: 'local',
    level: 'extended',
    nodes: defaultNodes,
  };
  const target = chooseTarget(options);
  const plan = planRun(options, target, localNeeds);
  const folder = resolve(prepareOutFolder(process.env.NLC_OUT));
  writePlan(folder, plan);
  const { pool } = await openLab(options, [orderFor(plan, target, folder, options)], 1, {});
  pool.giveBack(await Promise.race([pool.borrow(), pool.broken]), true);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(3));
}
