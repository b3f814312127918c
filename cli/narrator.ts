import { seconds } from '../helpers/history/narrate.js';
import type { Plan } from '../helpers/history/saved-run.js';
import type { Finding } from '../helpers/verdicts/finding.js';
import { doubtStories, eachLogOnce, failureStory } from '../reports/terminal/failure.js';
import { Progress } from '../reports/terminal/progress.js';
import { summary, whereToLook } from '../reports/terminal/summary.js';
import { mark, plain } from '../reports/terminal/text.js';
import { worstOf } from '../reports/wording.js';
import type { Control, RunListener, RunResult } from '../runner/listener.js';
import { onInterruption } from './interruption.js';

export const warn = (warning: string): void => console.error(`warning: ${plain(warning)}`);

export const shardLabel = (shard: { index: number; count: number } | undefined): string =>
  shard ? ` (shard ${shard.index}/${shard.count})` : '';

/** Tells a run on the terminal: the story of each requirement's first failure, a line for each scenario, and the summary. */
export class Narrator {
  progress = new Progress(0);
  private readonly interruption = new AbortController();
  private readonly told = new Set<string>();
  private again: string[] = [];
  private withLogOnce = eachLogOnce();

  /** `own` adds to the usual listener, or takes the place of parts of it. */
  control<L>(own: L): Control<RunListener & L> {
    const usual: RunListener = {
      planned: (plan, scenarios) => this.begin(scenarios, plan),
      started: (scenario) => this.progress.start(scenario, scenario),
      waiting: (scenario, goal) => this.progress.waiting(scenario, goal),
      failed: (failure) => this.tellFailure(failure),
      finished: (scenario, findings) =>
        this.progress.print(
          `${mark(worstOf(findings ?? []) ?? 'inconclusive')} ${scenario} ${this.progress.finish(scenario)}`,
        ),
      concluded: (result) => this.tellSummary(result),
      note: (line) => this.progress.print(plain(line)),
      warn,
    };
    return { signal: this.interruption.signal, listener: { ...usual, ...own } };
  }

  begin(scenarios: number, plan?: Plan): void {
    this.beginRound(scenarios, plan);
    this.catchInterruption();
  }

  /** From here on Ctrl-C waits for the runner, which ends in good order. */
  catchInterruption(): void {
    onInterruption(() => this.interruption.abort());
  }

  beginRound(scenarios: number, plan?: Plan): void {
    this.again = plan?.again ?? [];
    this.told.clear();
    this.withLogOnce = eachLogOnce();
    this.show(new Progress(scenarios));
  }

  show(progress: Progress): void {
    this.progress.stop();
    this.progress = progress;
  }

  tellSummary({ report, folder, interrupted }: RunResult): void {
    this.progress.stop();
    if (interrupted) console.log('\nInterrupted. The report covers what had run.');
    else for (const story of doubtStories(report, folder)) console.log(`\n${story}`);
    console.log(`\n${summary(report)}\n${whereToLook(folder)} (${seconds(performance.now())})`);
  }

  /** Clears the progress lines however the work ends. */
  async exitCodeOf(work: Promise<RunResult>): Promise<number> {
    return (await work.finally(() => this.progress.stop())).exitCode;
  }

  private tellFailure(failure: Finding): void {
    if (!this.told.has(failure.requirement))
      this.progress.print(`\n${failureStory(this.withLogOnce(failure), this.again)}\n`);
    this.told.add(failure.requirement);
  }
}
