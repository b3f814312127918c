import { join, resolve } from 'node:path';
import { localNeeds } from '../../clusters/local/provider.js';
import { Explorer } from '../../helpers/explore/explorer.js';
import { describeSchedule } from '../../helpers/explore/schedule.js';
import { shardOf } from '../../helpers/explore/space.js';
import { seconds } from '../../helpers/history/narrate.js';
import { scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { removeTree } from '../../helpers/system/scratch.js';
import { counted } from '../../helpers/verdicts/requirement.js';
import { replaceFile } from '../../reports/report.js';
import { failureStory } from '../../reports/terminal/failure.js';
import { Progress } from '../../reports/terminal/progress.js';
import { plain } from '../../reports/terminal/text.js';
import { checkDefect, chooseTarget } from '../choose-target.js';
import { conclude } from '../conclude.js';
import { account, accountJson, statusLine } from '../explore/account.js';
import { areasFor, explorationPlan, saveExploration, schedulePath, selectedIn } from '../explore/exploration-plan.js';
import { inTrialLab, type TrialLab } from '../explore/trial-lab.js';
import { assertLabCanOpen, orderFor } from '../lab/open-lab.js';
import { assertFitsCluster, type ExploreOptions } from '../options.js';
import { explorationFile, prepareOutFolder } from '../out-folder.js';
import { planRun } from '../plan.js';
import { explainFullDisk } from '../full-disk.js';

export async function explore(options: ExploreOptions): Promise<number> {
  assertFitsCluster(options);
  if (options.defect !== undefined) checkDefect(options.target, options.defect);
  const target = chooseTarget(options);
  const wholePlan = planRun({ ...options, shard: undefined }, target, localNeeds);
  const selected = selectedIn(wholePlan);
  const areas = areasFor(selected);
  const plan = explorationPlan(wholePlan, areas);
  await assertLabCanOpen(options);
  const folder = prepareOutFolder(options.out);
  writePlan(folder, plan);

  const { shard, budget } = options;
  const played = new Set<string>();
  const discard = (id: string): void => void (played.delete(id) && removeTree(scenarioFolder(folder, id)));
  const save = (): string[] => {
    replaceFile(join(folder, explorationFile), accountJson(folder, areas, explorer));
    return saveExploration(folder, plan, areas, selected, explorer);
  };
  const progress = new Progress(0, () => `${seconds(performance.now())}: ${statusLine(areas, explorer)}`);
  const explorer: Explorer = new Explorer(areas, selected, {
    seed: plan.seed,
    owns: (schedule) => !shard || shardOf(schedule, shard.count) === shard.index,
    discard: ({ id }) => discard(id),
    changed: save,
    confirmed({ trial, failure }) {
      const story = failureStory({ ...failure, schedule: schedulePath(folder, trial.id) }, plan.again);
      progress.print(
        `\nFound after ${seconds(performance.now())}: ${plain(describeSchedule(trial.schedule))}\n${story}\n`,
      );
      if (options.bail) explorer.finish();
    },
  });
  const search = (lab: TrialLab): Promise<void> =>
    explorer.explore(lab.jobs, async (trial, judged, audience) => {
      played.add(trial.id);
      progress.start(trial.id, describeSchedule(trial.schedule));
      const result = await lab.play(trial, judged, { ...audience, onWait: (goal) => progress.waiting(trial.id, goal) });
      progress.finish(trial.id);
      return result;
    });

  const part = shard ? ` (shard ${shard.index}/${shard.count})` : '';
  progress.print(
    `Exploring ${plain(target.name)} in ${counted(areas.length, 'workload')}${part} for up to ${seconds(budget)}, seed ${plan.seed}`,
  );
  setTimeout(() => explorer.finish(), budget - performance.now()).unref();
  const order = orderFor(plan, target, resolve(folder), options);
  const roles = [...new Set(areas.map(({ role }) => role))];
  const ending = await inTrialLab(options, order, { roles, mostJobs: Infinity }, search)
    .catch(explainFullDisk(folder))
    .finally(() => progress.stop());

  const kept = save();
  [...played].filter((id) => !kept.includes(id)).forEach(discard);
  if (ending === 'interrupted') console.log('\nInterrupted. The report covers what had run.');
  console.log(`\n${account(folder, areas, explorer)}`);
  const exitCode = await conclude(folder);
  return ending === 'interrupted' && exitCode === 0 ? 3 : exitCode;
}
