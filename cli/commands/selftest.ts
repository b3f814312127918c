import { join, resolve } from 'node:path';
import { localNeeds } from '../../clusters/local/provider.js';
import { seconds } from '../../helpers/history/narrate.js';
import { type Plan, writePlan } from '../../helpers/history/saved-run.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { type Report, writeReport } from '../../reports/report.js';
import { Progress } from '../../reports/terminal/progress.js';
import { mark, plain } from '../../reports/terminal/text.js';
import { defectsOf } from '../../targets/target.js';
import { chooseTarget } from '../choose-target.js';
import type { Job } from '../lab/lab.js';
import type { Order } from '../lab/messages.js';
import { orderFor } from '../lab/open-lab.js';
import type { LabOptions, RunOptions } from '../options.js';
import { prepareOutFolder } from '../out-folder.js';
import { perform, scenariosToRun } from '../perform.js';
import { planRun, selection } from '../plan.js';
import { judgeSavedRun } from '../saved-run.js';

interface Trial {
  name: string;
  /** Absent for a correct variant, which must pass everything. */
  caughtBy?: string;
  plan: Plan;
  order: Order;
}

function trialsFor(options: LabOptions, folder: string): Trial[] {
  const trial = (name: string, own: Partial<RunOptions>, caughtBy?: string): Trial => {
    const runOptions: RunOptions = { ...options, target: 'reference', level: 'extended', ...own };
    const target = chooseTarget(runOptions);
    const plan = planRun(runOptions, target, localNeeds);
    const order = orderFor(plan, target, resolve(prepareOutFolder(join(folder, name))), options);
    writePlan(order.folder, plan);
    return { name, caughtBy, plan, order };
  };
  const isSelected = selection(options.only);
  const defects = Object.entries(defectsOf('reference')).filter(([, { caughtBy }]) => isSelected(caughtBy));
  return [
    trial('reference', {}),
    trial('reference-polling', { set: ['style=poll'] }),
    ...defects.map(([defect, { caughtBy }]) => trial(defect, { defect, only: [caughtBy] }, caughtBy)),
  ];
}

function verdictOn({ name, caughtBy }: Trial, { requirements }: Report): { sound: boolean; line: string } {
  const judged = requirements.filter(({ verdict }) => verdict !== 'skipped');
  const surprise = judged.find(({ verdict }) => verdict !== (caughtBy ? 'fail' : 'pass'));
  if (surprise)
    return {
      sound: false,
      line: `${name}${caughtBy ? ' is not caught' : ''}: ${surprise.id} is ${surprise.verdict} (${surprise.reason})`,
    };
  return {
    sound: true,
    line: caughtBy
      ? `${name} is caught by ${caughtBy}: ${judged[0]?.reason}`
      : `${name} passes all ${judged.length} requirements`,
  };
}

// Round by round, so that a defect's later scenarios are called off if an earlier one catches it.
function interleaved(trials: Trial[]): Job[] {
  return trials
    .flatMap(({ plan }, order) => scenariosToRun(plan).map(({ id }, round) => ({ order, scenario: id, round })))
    .sort((a, b) => a.round - b.round);
}

export async function selftest(options: LabOptions): Promise<number> {
  selection(options.only);
  const folder = prepareOutFolder(options.out);
  const trials = trialsFor(options, folder);
  const jobs = interleaved(trials);
  const progress = new Progress(jobs.length);
  const keyOf = ({ order, scenario }: Job): string => `${trials[order]?.name} in ${scenario}`;
  const pending = new Set(jobs.map(keyOf));
  const results = new Map<Trial, boolean>();
  const conclude = (trial: Trial): void => {
    const report = judgeSavedRun(trial.order.folder);
    writeReport(trial.order.folder, report);
    const { sound, line } = verdictOn(trial, report);
    results.set(trial, sound);
    progress.print(`${mark(sound ? 'pass' : 'fail')} ${plain(line)}`);
  };

  const ending = await perform({
    options,
    jobs,
    orders: trials.map(({ order }) => order),
    // Not kept: they would mix the trials, whose failures are wanted.
    allureResults: Scratch.create().folder('allure'),
    listen: (callOff) => ({
      started: (job) => progress.start(keyOf(job), keyOf(job)),
      waiting: (job, goal) => progress.waiting(keyOf(job), goal),
      failed: ({ order }) => trials[order]?.caughtBy && callOff(order),
      finished(job) {
        progress.finish(keyOf(job));
        pending.delete(keyOf(job));
        const trial = trials[job.order];
        if (trial && !jobs.some((other) => other.order === job.order && pending.has(keyOf(other)))) conclude(trial);
      },
    }),
  }).finally(() => progress.stop());
  if (ending === 'interrupted') return 3;
  trials.filter((trial) => !results.has(trial)).forEach(conclude);
  const sound = [...results.values()].filter(Boolean).length;
  console.log(
    `\nHistories: ${plain(folder)} (${seconds(performance.now())})\nselftest: ${sound} passed, ${trials.length - sound} failed`,
  );
  return sound === trials.length ? 0 : 1;
}
