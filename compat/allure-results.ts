// Allure's input, made from a report without Mocha. The reports themselves show what allure-mocha writes.
import { Stage, Status, type StepResult, type TestResult } from 'allure-js-commons';
import { type SavedRun, sha256 } from '../helpers/history/saved-run.js';
import type { PlacedFinding, RequirementResult } from '../helpers/verdicts/judge.js';
import type { Verdict } from '../helpers/verdicts/requirement.js';
import { attachmentsOf } from '../reports/logs.js';
import { stepName } from '../reports/mocha/binding.js';
import type { Report } from '../reports/report.js';
import { colourlessStory } from '../reports/terminal/failure.js';
import { plain } from '../reports/terminal/text.js';
import { explained, having, isScenarioOf } from '../reports/wording.js';

const statuses: Record<Verdict, Status> = {
  pass: Status.PASSED,
  fail: Status.FAILED,
  inconclusive: Status.BROKEN,
  skipped: Status.SKIPPED,
};

function step(name: string, status: Status, more: Partial<StepResult> = {}): StepResult {
  const empty = { statusDetails: {}, steps: [], attachments: [], parameters: [] };
  return { name: plain(name), status, stage: Stage.FINISHED, ...empty, ...more };
}

/** The files of a results folder, by name. */
export function allureResults(report: Report, runs: readonly SavedRun[]): Map<string, string> {
  const files = new Map<string, string>();

  const attach = ({ run: index, scenario }: PlacedFinding): StepResult['attachments'] =>
    (runs[index] ? attachmentsOf(runs[index], scenario) : []).map(({ name, text }) => {
      const source = `${sha256(text).slice(0, 32)}-attachment.txt`;
      files.set(source, text);
      return { name: plain(name), source, type: 'text/plain' };
    });

  const stepOf = (finding: PlacedFinding): StepResult => {
    const { scenario, verdict, reason, cluster, evidence = [] } = finding;
    const start = Date.parse(runs[finding.run]?.histories.get(scenario)?.header.startedAt ?? '') || undefined;
    const durationMs = report.scenarios.find((played) => isScenarioOf(played, finding))?.durationMs ?? 0;
    return step(`${scenario}: ${reason}`, statuses[verdict], {
      start,
      stop: start && start + durationMs,
      parameters: [{ name: 'cluster', value: plain(cluster) }],
      steps: evidence.map((line) => step(stepName(line), line.note ? Status.FAILED : Status.PASSED)),
      // Requirements that fail in one scenario share its files, but those that pass need none.
      attachments: verdict === 'pass' ? [] : attach(finding),
    });
  };

  const testOf = (result: RequirementResult): TestResult => {
    const { id, suite, role, level, verdict, promise, bug, findings } = result;
    const steps = findings.map(stepOf);
    const times = steps.flatMap(({ start, stop }) => (start && stop ? [start, stop] : []));
    const stories = having(findings, 'fail').map((failure) => colourlessStory(report, failure));
    return {
      ...step(id, statuses[verdict], { steps }),
      ...(times.length > 0 && { start: Math.min(...times), stop: Math.max(...times) }),
      uuid: sha256(id).slice(0, 32),
      fullName: id,
      testCaseId: id,
      historyId: id,
      description: promise,
      statusDetails: { message: plain(explained(result)), trace: stories.join('\n\n') || undefined },
      labels: [
        { name: 'parentSuite', value: suite },
        { name: 'suite', value: role },
        { name: 'tag', value: level },
      ],
      links: bug ? [{ type: 'issue', url: bug, name: 'The bug that broke this promise' }] : [],
    };
  };

  for (const test of report.requirements.map(testOf)) files.set(`${test.uuid}-result.json`, JSON.stringify(test));
  return files;
}
