import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as allure from 'allure-js-commons';
import { expect } from 'chai';
import type { Finding } from '../verdicts/finding.js';
import { type Requirement, suiteOf } from '../verdicts/requirement.js';
import type { Scenario } from './scenario.js';

export interface Performance {
  findings: Finding[];
  /** Holds the history and the logs. */
  folder: string;
}

/** What Mocha's root hooks put into every test's context. Undefined when the run no longer needs the scenario. */
export interface SpecContext {
  perform(scenario: Scenario, run: number): Promise<Performance | undefined>;
}

async function tellAllure(finding: Finding, folder: string): Promise<void> {
  for (const { ms, actor, text, note } of finding.evidence ?? []) {
    await allure.logStep(
      `${(ms / 1000).toFixed(2)} s  ${actor}  ${text}${note ? `  (${note})` : ''}`,
      note ? allure.Status.FAILED : allure.Status.PASSED,
    );
  }
  if (finding.verdict === 'pass') return allure.logStep(finding.reason);
  for (const file of readdirSync(folder)) await allure.attachmentPath(file, join(folder, file), 'text/plain');
}

/** Allure would derive these from the spec file's path, which differs in every run. */
async function identify(name: string): Promise<void> {
  await allure.testCaseId(name);
  await allure.historyId(name);
}

async function assertKept(finding: Finding, folder: string): Promise<void> {
  await tellAllure(finding, folder);
  // Not an assertion, so that reports show it as broken rather than as failed.
  if (finding.verdict === 'inconclusive') throw new Error(`inconclusive: ${finding.reason}`);
  expect(finding.verdict, `${finding.requirement}: ${finding.reason}`).to.equal('pass');
}

/** Binds a scenario to Mocha: it plays once, and each requirement that it names is a test. */
export function describeScenario(scenario: Scenario, judged: Requirement[] = scenario.judges, run = 0): void {
  describe(`${suiteOf(scenario.id)}: ${scenario.title}`, function () {
    // The waits have deadlines of their own.
    this.timeout(0);
    let performance: Performance | undefined;

    before(async function () {
      performance = await (this as unknown as SpecContext).perform(scenario, run);
    });

    for (const { id, promise, level, bug } of judged) {
      it(id, async function () {
        const finding = performance?.findings.find(({ requirement }) => requirement === id);
        if (!performance || !finding) this.skip();
        await identify(`${scenario.id} ${id}`);
        await allure.description(promise);
        await allure.tag(level);
        if (bug) await allure.issue(bug, 'The bug that broke this promise');
        await assertKept(finding, performance.folder);
      });
    }

    it('breaks no other promise', async function () {
      if (!performance) this.skip();
      await identify(scenario.id);
      const others = performance.findings.filter(({ requirement }) => !judged.some(({ id }) => id === requirement));
      for (const finding of others) await tellAllure(finding, performance.folder);
      expect(others.map(({ requirement, reason }) => `${requirement}: ${reason}`)).to.deep.equal([]);
    });
  });
}
