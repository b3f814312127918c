// A suite under `npx mocha`. It is a run like any other, and Mocha's tests await its verdicts.
import { parseArgs } from 'node:util';
import type Mocha from 'mocha';
import { SetupError, suggestion } from '../helpers/system/setup-error.js';
import { suiteOf } from '../helpers/verdicts/requirement.js';
import type { Judged } from '../reports/mocha/binding.js';
import { type Catalogue, judging, loadCatalogue } from './catalogue.js';
import { run, type RunRequest } from './from-code.js';
import { runDefaults } from './options.js';

/** Mocha passes over flags that it does not know. */
export function fromCommandLine(): RunRequest {
  const [one, many] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
  const options = { target: one, set: many, defect: one, suite: many, out: one, level: one };
  const flags = parseArgs({ options, strict: false }).values as RunRequest;
  const { NLC_TARGET, NLC_SET, NLC_DEFECT, NLC_OUT } = process.env;
  const { target = NLC_TARGET, defect = NLC_DEFECT, out = NLC_OUT, level = 'extended', suite } = flags;
  return { target, defect, out, level, suite, set: flags.set ?? NLC_SET?.split(/\r?\n/).filter(Boolean) };
}

/** The tests whose options are the same share one run. */
interface SharedRun {
  tests: Mocha.Test[];
  judged?: Promise<Judged | undefined>;
}

const sharedRuns = new Map<string, SharedRun>();

/** Mocha calls this when the package is given to `--require`. Only then does `--grep` also narrow what is played. */
export function mochaGlobalSetup(this: Mocha.Runner): void {
  // The tests themselves are marked, since `--require` may have loaded another copy of this module than the spec did.
  this.suite.eachTest((test) => {
    const alone = { eachTest: (visit: (only: Mocha.Test) => void) => visit(test) } as Mocha.Suite;
    if (this.grepTotal(alone) === 0) test.pending = true;
  });
}

/** Undefined when the target has none of the roles that the tests need, which `nlc run` would refuse. */
async function judge(request: RunRequest, catalogue: Catalogue, tests: Mocha.Test[]): Promise<Judged | undefined> {
  const interruption = new AbortController();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const interrupt = (): void => interruption.abort();
  for (const name of signals) process.prependListener(name, interrupt);
  try {
    const only = tests.filter(({ pending }) => !pending).map(({ title }) => title);
    const { roles } = (await import('./choose-target.js')).chooseTarget(
      { ...request, target: request.target ?? runDefaults.target },
      catalogue,
    );
    if (!catalogue.requirements.some(({ id, role }) => only.includes(id) && roles[role])) return undefined;
    // A requirement that is named counts whatever its level, so a whole suite goes by its own name.
    const isWhole = (suite: string): boolean =>
      catalogue.requirements.every(({ id }) => suiteOf(id) !== suite || only.includes(id));
    const names = [...new Set(only.map((id) => (isWhole(suiteOf(id)) ? suiteOf(id) : id)))];
    const listener = { warn: (message: string) => console.error(`warning: ${message}`), ...request.listener };
    const { folder, report, interrupted } = await run({
      ...request,
      only: names,
      listener,
      signal: interruption.signal,
    });
    if (interrupted) process.exit(3);
    return { report, runs: (await import('./results/read.js')).readRuns(folder, catalogue) };
  } finally {
    for (const name of signals) process.off(name, interrupt);
  }
}

/** Declares a Mocha test for each requirement of a suite. Await it at the top level of a spec file. */
export async function describeSuite(name: string, options: Omit<RunRequest, 'only' | 'signal'> = {}): Promise<void> {
  const request = { ...fromCommandLine(), ...options };
  const [catalogue, { itHolds }] = await Promise.all([
    loadCatalogue(request.suite),
    import('../reports/mocha/binding.js'),
  ]);
  const ids = catalogue.requirements.map(({ id }) => id);
  const names = [...new Set(ids.map(suiteOf))];
  if (!names.includes(name)) throw new SetupError(`Unknown suite ${name}. ${suggestion(name, names)}`);
  const shared = sharedRuns.get(JSON.stringify(request)) ?? { tests: [] };
  sharedRuns.set(JSON.stringify(request), shared);
  const judged = (): Promise<Judged | undefined> => (shared.judged ??= judge(request, catalogue, shared.tests));

  describe(name, () => {
    for (const id of ids.filter((candidate) => suiteOf(candidate) === name)) {
      const test = itHolds(id, { it, judged, isGate: true });
      // `--grep` goes by this, and so also finds a requirement by the title of one of its scenarios.
      const titles = judging(catalogue.scenarios, id).map(({ title }) => `${name}: ${title}`);
      test.fullTitle = () => `${name} ${id} (${titles.join('; ')})`;
      shared.tests.push(test);
    }
  });
}
