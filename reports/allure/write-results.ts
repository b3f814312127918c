import type { TestResult } from 'allure-js-commons';
import { FileSystemWriter } from 'allure-js-commons/sdk/reporter';
import allureMocha from 'allure-mocha';
import Mocha from 'mocha';
import { allureHost } from '../layout.js';
import { allureRuntimeKey, itHolds, type Judged } from '../mocha/binding.js';
import { plain } from '../terminal/text.js';
import { clockNotice, explained } from '../wording.js';

// Its types are those of its CommonJS build.
const AllureReporter = allureMocha as unknown as Mocha.ReporterConstructor;

/** A test takes a moment, so its times are replaced by those of its scenarios. */
function amend(test: TestResult, { report, runs }: Judged): void {
  const result = report.requirements.find(({ id }) => id === test.testCaseId);
  if (!result) return;
  const times = result.findings.flatMap(({ run, scenario }, index) => {
    const [history, step] = [runs[run]?.histories.get(scenario), test.steps[index]];
    const start = Date.parse(history?.header.startedAt ?? '');
    if (!history || !step || !start) return [];
    Object.assign(step, { start, stop: start + history.durationMs });
    return [start, start + history.durationMs];
  });
  if (times.length > 0) Object.assign(test, { start: Math.min(...times), stop: Math.max(...times) });
  if (result.verdict === 'pass' || result.verdict === 'skipped')
    test.statusDetails = { message: plain(explained(result)) };
  const notice = clockNotice(report);
  if (notice) test.parameters.push({ name: 'clock rate', value: notice, excluded: true });
  // The name of the user's machine does not belong in a report that is shared.
  test.labels = [...test.labels.filter(({ name }) => name !== allureHost.name), allureHost];
}

/** When a reporter throws, as on a full disk, Mocha swallows the error and never finishes. */
function catching(writer: FileSystemWriter, failures: unknown[]): FileSystemWriter {
  return new Proxy(writer, {
    get:
      (_, method: keyof FileSystemWriter) =>
      (...args: unknown[]): unknown => {
        try {
          return Reflect.apply(Reflect.get(writer, method), writer, args);
        } catch (error) {
          return void failures.push(error);
        }
      },
  });
}

async function runTests(judged: Judged, resultsDir: string): Promise<void> {
  const root = new Mocha.Suite('', new Mocha.Context());
  for (const { id, suite } of judged.report.requirements) {
    itHolds(id, {
      it(title, body) {
        const test = new Mocha.Test(title, body);
        root.addTest(test);
        // The reporter throws on a test that has no file.
        return Object.assign(test, { file: suite });
      },
      judged: () => Promise.resolve(judged),
    });
  }
  // A caller's own tests may be reporting to Allure just now.
  const callers: unknown = Reflect.get(globalThis, allureRuntimeKey);
  const runner = new Mocha.Runner(root, { delay: false });
  const listeners = [{ beforeTestResultWrite: (test: TestResult) => amend(test, judged) }];
  const failures: unknown[] = [];
  const writer = catching(new FileSystemWriter({ resultsDir }), failures);
  new AllureReporter(runner, { reporterOptions: { writer, listeners } });
  try {
    await new Promise((resolve) => runner.run(resolve));
  } finally {
    runner.dispose();
    Reflect.set(globalThis, allureRuntimeKey, callers);
  }
  if (failures.length > 0) throw failures[0];
}

let turn: Promise<unknown> = Promise.resolve();

/** Runs each requirement's test under allure-mocha. It has one current test in a process, so callers take turns. */
export function writeAllureResults(judged: Judged, folder: string): Promise<void> {
  const written = turn.then(() => runTests(judged, folder));
  turn = written.catch(() => undefined);
  return written;
}
