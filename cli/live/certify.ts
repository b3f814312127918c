import { randomBytes } from 'node:crypto';
import { scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { inferFromChanges } from '../../helpers/live/attribution.js';
import { Journal } from '../../helpers/live/journal.js';
import { takeLease } from '../../helpers/live/lease.js';
import { LiveProxy } from '../../helpers/live/live-proxy.js';
import { type LiveScenario, scopeOf } from '../../helpers/live/live-scenario.js';
import { OwnPool } from '../../helpers/live/own-pool.js';
import { Refusals } from '../../helpers/live/refusals.js';
import { Undo } from '../../helpers/live/undo.js';
import { Instruments } from '../../helpers/scenario/instruments.js';
import { play } from '../../helpers/scenario/play.js';
import { headerEntry } from '../../helpers/scenario/scenario.js';
import { Progress } from '../../reports/terminal/progress.js';
import { plain, plainLines } from '../../reports/terminal/text.js';
import { requirements } from '../../suites/catalogue.js';
import { conclude } from '../conclude.js';
import { interruption } from '../interruption.js';
import { narrator } from '../narrator.js';
import type { RunOptions } from '../options.js';
import { prepareOutFolder } from '../out-folder.js';
import { liveHeader, liveTiming } from './live-plan.js';
import { prepareLiveRun } from './prepare.js';

// Under npm or npx, one Ctrl-C arrives twice: from the terminal, and passed on.
const echoMs = 1000;
const restoreHint = 'Run nlc restore to undo the rest.';

/** `nlc run --cluster existing` */
export async function certify(options: RunOptions): Promise<number> {
  const { connection, client, cluster, plan, scenarios, source, podImage, proxyUrls, privateKey } =
    await prepareLiveRun(options);
  const timing = liveTiming(options);
  const run = randomBytes(3).toString('hex');
  const progress = new Progress(scenarios.length);
  let interruptedAt: number | undefined;
  const interrupted = interruption(() => {
    if (interruptedAt === undefined)
      progress.print('Undoing the changes. Press Ctrl-C again to leave them to nlc restore.');
    interruptedAt ??= performance.now();
    if (performance.now() - interruptedAt < echoMs) return;
    progress.print(restoreHint);
    process.exit(3);
  });
  const release = await takeLease(client, `run ${run}`, () => {
    console.error('nlc: another nlc has taken the Lease, so this run stops and leaves the undoing to it.');
    process.exit(3);
  });
  const listener = narrator(plan, progress);
  const selected = requirements.filter(({ id }) => !plan.requirements[id]?.skipped || plan.requirements[id].watched);
  let folder: string;
  let problems: string[] = [];
  try {
    folder = prepareOutFolder(options.out);
    writePlan(folder, plan);
    const journal = await Journal.begin(client, run);
    const undo = new Undo(client, journal, timing, (line) => progress.print(plain(line)));
    const perform = async (scenario: LiveScenario): Promise<void> => {
      const job = { order: 0, scenario: scenario.id };
      const instruments = new Instruments({
        connection,
        folder: scenarioFolder(folder, scenario.id),
        header: liveHeader(headerEntry(scenario), plan, cluster, timing),
        scope: scopeOf(scenario, run),
        announce: (goal) => listener.waiting?.(job, goal),
      });
      inferFromChanges(instruments);
      const pool = new OwnPool(instruments, { journal, source, podImage });
      const refusals = new Refusals(instruments, journal, pool.name);
      const world = {
        instruments,
        pool,
        refusals,
        proxy: new LiveProxy(instruments, journal, pool),
        proxyUrls,
        privateKey,
        settle: () => instruments.waits.settle(),
      };
      listener.started?.(job);
      const { findings } = await play(instruments, () => scenario.run(world), selected, {
        notNeeded: interrupted,
        onFailure: (finding) => listener.failed?.(job, finding),
      });
      await instruments.shutDown();
      await journal.quiet();
      listener.finished?.(job, findings);
    };
    try {
      for (const scenario of scenarios) {
        if (interruptedAt !== undefined || problems.length > 0) break;
        await perform(scenario);
        problems = await undo.betweenScenarios();
      }
    } finally {
      problems = await undo.everything().catch((error: unknown) => [`The undoing broke off: ${String(error)}`]);
    }
  } finally {
    progress.stop();
    await release();
  }
  const exitCode = await conclude(folder);
  if (problems.length > 0)
    console.error(plainLines(['', 'Not everything was undone:', ...problems, restoreHint].join('\n')));
  return exitCode === 0 && (problems.length > 0 || interruptedAt !== undefined) ? 3 : exitCode;
}
