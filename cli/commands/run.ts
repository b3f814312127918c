import { resolve } from 'node:path';
import { localNeeds } from '../../clusters/local/provider.js';
import { messageOf, SetupError } from '../../helpers/errors/setup-error.js';
import { type Plan, writePlan } from '../../helpers/history/saved-run.js';
import { counted } from '../../helpers/verdicts/requirement.js';
import { Progress } from '../../reports/terminal/progress.js';
import { plain, shellLine } from '../../reports/terminal/text.js';
import type { Target } from '../../targets/target.js';
import { checkDefect, chooseTarget } from '../choose-target.js';
import { conclude, saveReports } from '../conclude.js';
import { explainFullDisk } from '../full-disk.js';
import { interruption } from '../interruption.js';
import { assertLabCanOpen, orderFor } from '../lab/open-lab.js';
import { narrator } from '../narrator.js';
import { assertFitsCluster, type RunOptions } from '../options.js';
import { allureFolder, clusterLogsFolder, prepareOutFolder } from '../out-folder.js';
import { perform, scenariosToRun } from '../perform.js';
import { planRun, selection } from '../plan.js';
import { judgeSavedRun, warn } from '../saved-run.js';

function unsettledIn(folder: string, only: string[] | undefined): string[] {
  const isSelected = selection(only);
  const ids = judgeSavedRun(folder)
    .requirements.filter(({ id, verdict }) => isSelected(id) && (verdict === 'fail' || verdict === 'inconclusive'))
    .map(({ id }) => id);
  if (ids.length === 0)
    throw new SetupError(`Nothing failed or was inconclusive in ${folder}, so there is nothing to run again.`);
  return ids;
}

async function runInLab(options: RunOptions, target: Target, plan: Plan, folder: string): Promise<number> {
  const jobs = scenariosToRun(plan).map(({ id }) => ({ order: 0, scenario: id }));
  writePlan(folder, plan);

  const progress = new Progress(jobs.length);
  const finish = (): Promise<number> => {
    progress.stop();
    return conclude(folder);
  };
  const flaw = options.defect ? ` with the defect ${options.defect}` : '';
  const part = plan.shard ? ` (shard ${plan.shard.index}/${plan.shard.count})` : '';
  progress.print(
    `Judging ${plain(target.name)}${flaw} in ${counted(jobs.length, 'scenario')}${part}, seed ${plan.seed}`,
  );
  if (jobs.length === 0) return finish();

  const listener = narrator(plan, progress);
  let played = false;
  let kept: Promise<number> | undefined;
  const ending = await perform({
    options,
    jobs,
    orders: [orderFor(plan, target, resolve(folder), options)],
    allureResults: resolve(folder, allureFolder),
    clusterLogs: resolve(folder, clusterLogsFolder),
    listen: () => ({
      ...listener,
      started(job) {
        played = true;
        listener.started?.(job);
      },
      kept({ scenario }, kubeconfig) {
        const command = shellLine(['export', `KUBECONFIG=${kubeconfig}`]);
        kept ??= finish();
        kept.then(
          () => console.log(`\n${scenario} is still running. Look at it, then press Ctrl-C:\n  ${command}`),
          (error: unknown) => warn(`${messageOf(error)}. Press Ctrl-C to end the run.`),
        );
      },
    }),
  })
    .catch(async (error: unknown) => {
      // A cluster that cannot be replaced must not cost the report of what had run.
      if (played) await finish();
      throw error;
    })
    .finally(() => progress.stop());
  if (kept) {
    const exitCode = await kept;
    // The logs have grown since, and the digests must match them.
    await saveReports(folder);
    return exitCode;
  }
  if (ending === 'interrupted') progress.print('\nInterrupted. The report covers what had run.');
  const exitCode = await finish();
  return ending === 'interrupted' && exitCode === 0 ? 3 : exitCode;
}

export async function run(given: RunOptions): Promise<number> {
  assertFitsCluster(given);
  if (given.schedule !== undefined) return (await import('../explore/replay.js')).replay(given.schedule, given);
  const options = given.rerunFailed ? { ...given, only: unsettledIn(given.rerunFailed, given.only) } : given;
  if (options.cluster === 'existing') return (await import('../live/certify.js')).certify(options);
  if (options.defect !== undefined) checkDefect(options.target, options.defect);
  const target = chooseTarget(options);
  const plan = planRun(options, target, localNeeds);
  await assertLabCanOpen(options);
  // From here on Ctrl-C waits for `perform`, which ends with a report.
  void interruption(() => undefined);
  const folder = prepareOutFolder(options.out);
  return runInLab(options, target, plan, folder).catch(explainFullDisk(folder));
}
