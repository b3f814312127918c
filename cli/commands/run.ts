import { resolve } from 'node:path';
import { localNeeds } from '../../clusters/local/provider.js';
import { messageOf, SetupError } from '../../helpers/errors/setup-error.js';
import { seconds } from '../../helpers/history/narrate.js';
import { type Plan, readRun, writePlan } from '../../helpers/history/saved-run.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import { counted, type Verdict } from '../../helpers/verdicts/requirement.js';
import { buildReport, type Report } from '../../reports/report.js';
import { failureStory } from '../../reports/terminal/failure.js';
import { Progress } from '../../reports/terminal/progress.js';
import { summary, whereToLook } from '../../reports/terminal/summary.js';
import { mark, plain, shellLine } from '../../reports/terminal/text.js';
import { writeReports } from '../../reports/write-reports.js';
import { requirements } from '../../suites/catalogue.js';
import { checkDefect, chooseTarget } from '../choose-target.js';
import type { LabListener } from '../lab/lab.js';
import { orderFor } from '../lab/open-lab.js';
import type { RunOptions } from '../options.js';
import { allureFolder, prepareOutFolder } from '../out-folder.js';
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

function worstOf(findings: Finding[] | undefined): Verdict {
  return (
    (['fail', 'inconclusive', 'pass'] as const).find((verdict) =>
      findings?.some((finding) => finding.verdict === verdict),
    ) ?? 'inconclusive'
  );
}

/** The story of each requirement's first failure, and a line for each scenario. */
function narrator(plan: Plan, progress: Progress): LabListener {
  const told = new Set<string>();
  return {
    started: ({ scenario }) => progress.start(scenario, scenario),
    waiting: ({ scenario }, goal) => progress.waiting(scenario, goal),
    failed(_, finding) {
      if (!told.has(finding.requirement)) progress.print(`\n${failureStory(finding, plan.again)}\n`);
      told.add(finding.requirement);
    },
    finished: ({ scenario }, findings) =>
      progress.print(`${mark(worstOf(findings))} ${scenario} ${progress.finish(scenario)}`),
  };
}

export async function run(given: RunOptions): Promise<number> {
  const options = given.rerunFailed ? { ...given, only: unsettledIn(given.rerunFailed, given.only) } : given;
  if (options.defect !== undefined) checkDefect(options.target, options.defect);
  const target = chooseTarget(options);
  const plan = planRun(options, target, localNeeds);
  const jobs = scenariosToRun(plan).map(({ id }) => ({ order: 0, scenario: id }));
  const folder = prepareOutFolder(options.out);
  writePlan(folder, plan);

  const progress = new Progress(jobs.length);
  const save = async (): Promise<Report> => {
    const runs = [readRun(folder, () => undefined)];
    const report = buildReport(requirements, runs);
    await writeReports(folder, report, runs, warn);
    return report;
  };
  const conclude = async (): Promise<number> => {
    progress.stop();
    const report = await save();
    console.log(`\n${summary(report)}\n${whereToLook(folder)} (${seconds(performance.now())})`);
    return report.exitCode;
  };
  const flaw = options.defect ? ` with the defect ${options.defect}` : '';
  const part = plan.shard ? ` (shard ${plan.shard.index}/${plan.shard.count})` : '';
  progress.print(
    `Judging ${plain(target.name)}${flaw} in ${counted(jobs.length, 'scenario')}${part}, seed ${plan.seed}`,
  );
  if (jobs.length === 0) return conclude();

  let kept: Promise<number> | undefined;
  const ending = await perform({
    options,
    jobs,
    orders: [orderFor(plan, target, resolve(folder), options)],
    allureResults: resolve(folder, allureFolder),
    listen: () => ({
      ...narrator(plan, progress),
      kept({ scenario }, kubeconfig) {
        const command = shellLine(['export', `KUBECONFIG=${kubeconfig}`]);
        kept ??= conclude();
        kept.then(
          () => console.log(`\n${scenario} is still running. Look at it, then press Ctrl-C:\n  ${command}`),
          (error: unknown) => warn(`${messageOf(error)}. Press Ctrl-C to end the run.`),
        );
      },
    }),
  }).finally(() => progress.stop());
  if (kept) {
    const exitCode = await kept;
    // The logs have grown since, and the digests must match them.
    await save();
    return exitCode;
  }
  if (ending === 'interrupted') progress.print('\nInterrupted. The report covers what had run.');
  const exitCode = await conclude();
  return ending === 'interrupted' && exitCode === 0 ? 3 : exitCode;
}
