// The one binding to Mocha. `nlc run`, `nlc report` and `npx mocha` all declare their tests here.
import * as allure from 'allure-js-commons';
import { expect } from 'chai';
import type Mocha from 'mocha';
import type { SavedRun } from '../../helpers/history/saved-run.js';
import type { EvidenceLine } from '../../helpers/verdicts/finding.js';
import type { PlacedFinding, RequirementResult } from '../../helpers/verdicts/judge.js';
import type { Verdict } from '../../helpers/verdicts/requirement.js';
import { attachmentsOf } from '../logs.js';
import { clock } from '../page/model.js';
import type { Report } from '../report.js';
import { colourlessStory } from '../terminal/failure.js';
import { plain } from '../terminal/text.js';
import { explained, having, pastBug, titleOf } from '../wording.js';

export interface Judged {
  report: Report;
  runs: readonly SavedRun[];
}

export interface Binding {
  /** Mocha's `it`, or the same for a suite that is built in code. */
  it(title: string, body: (this: Mocha.Context) => Promise<void>): Mocha.Test;
  /** Resolves once the scenarios have been played. Any core one can break a safety promise, so a test awaits them all. Undefined when there were none to play. */
  judged(): Promise<Judged | undefined>;
  /** Where Mocha's exit code is the gate, what would not change that of `nlc run` is pending. */
  isGate?: boolean;
}

/** `story` takes the place of the stack, which would only lead here. */
export function assertHeld(verdict: Verdict, reason: string, story = ''): void {
  try {
    // Not an assertion, so that reports show it as broken rather than as failed.
    if (verdict === 'inconclusive') throw new Error(`inconclusive: ${plain(reason)}`);
    expect(verdict, plain(reason)).to.equal('pass');
  } catch (error) {
    throw Object.assign(error as Error, { stack: story, showDiff: false });
  }
}

export const stepName = ({ ms, actor, text, note }: EvidenceLine): string =>
  plain(`${clock(ms)}  ${actor}  ${text}${note ? `  (${note})` : ''}`);

async function tellAllureOfScenario({ runs }: Judged, finding: PlacedFinding): Promise<void> {
  const { scenario, verdict, reason, cluster, evidence = [] } = finding;
  const run = runs[finding.run];
  // A green tick would read as if that line were in order.
  const status = verdict === 'fail' ? allure.Status.FAILED : allure.Status.BROKEN;
  const told = allure.step(plain(`${scenario}: ${reason}`), async (step) => {
    await step.parameter('cluster', plain(cluster));
    for (const line of evidence) await allure.logStep(stepName(line), status);
    for (const { name, text } of run && verdict !== 'pass' ? attachmentsOf(run, scenario) : [])
      await allure.attachment(plain(`${name} of ${scenario}`), text, 'text/plain');
    assertHeld(verdict, reason);
  });
  // The step keeps its status, and the other scenarios are told too.
  await told.then(undefined, (error: unknown) => {
    if (verdict === 'pass') throw error;
  });
}

async function tellAllure(judged: Judged, result: RequirementResult): Promise<void> {
  const { id, suite, role, level, promise, bug, findings } = result;
  // Allure would derive these from the spec file's path.
  await allure.testCaseId(id);
  await allure.historyId(id);
  await allure.description(promise);
  await allure.parentSuite(suite);
  await allure.suite(role);
  await allure.tag(level);
  await allure.parameter('implementation', plain(titleOf(judged.report)));
  if (bug) await allure.link(bug, pastBug);
  for (const finding of findings) await tellAllureOfScenario(judged, finding);
}

/** Where allure-mocha leaves its runtime. Without one, each call of Allure's prints a warning. */
export const allureRuntimeKey = 'allureTestRuntime';

/** A test that awaits the requirement's scenarios, and asserts the judge's verdict. */
export function itHolds(id: string, binding: Binding): Mocha.Test {
  const test = binding.it(id, async function () {
    const judged = await binding.judged();
    if (!judged) this.skip();
    const result = judged.report.requirements.find((candidate) => candidate.id === id);
    if (!result) throw new Error(`${id} is not in the catalogue`);
    if (Reflect.get(globalThis, allureRuntimeKey)) await tellAllure(judged, result);
    const excused = result.verdict !== 'pass' && (result.failedAsExpected || !result.counted);
    if (result.verdict === 'skipped' || (binding.isGate && excused)) this.skip();
    const stories = having(result.findings, result.verdict).map((finding) => colourlessStory(judged.report, finding));
    assertHeld(result.verdict, `${id}: ${explained(result)}`, stories.join('\n\n'));
  });
  // The waits have deadlines of their own.
  return test.timeout(0);
}
