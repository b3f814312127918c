// What a report adds to the findings that did not pass, from beyond their own history.
import { join } from 'node:path';
import { readStored } from '../helpers/history/reader.js';
import { type SavedRun, scenarioPath } from '../helpers/history/saved-run.js';
import type { Judgement, PlacedFinding } from '../helpers/verdicts/judge.js';
import { runPath } from './layout.js';
import { lastLines } from './logs.js';

export function withExplanations(judgement: Judgement, runs: readonly SavedRun[]): Judgement {
  const failures = judgement.requirements.flatMap(({ findings }) =>
    findings.filter(({ verdict }) => verdict === 'fail'),
  );
  const ends = new Map<string, string[]>();

  const logEndOf = ({ run, scenario, log }: PlacedFinding): PlacedFinding['logEnd'] => {
    const file = `${scenarioPath(scenario)}/${log}`;
    const saved = runs[run];
    // The name comes from a history, which may be a stranger's.
    if (!saved || !Object.hasOwn(saved.digests, file)) return undefined;
    const path = runPath(run, runs.length) + file;
    const lines = ends.get(path) ?? lastLines(readStored(join(saved.folder, file)));
    ends.set(path, lines);
    return { path, lines };
  };

  const explained = (finding: PlacedFinding): PlacedFinding => {
    const { verdict, run, scenario } = finding;
    if (verdict === 'pass') return finding;
    const beside = failures.filter((other) => verdict !== 'fail' && other.run === run && other.scenario === scenario);
    const failedThere = beside.length > 0 ? beside.map(({ requirement }) => requirement) : undefined;
    return { ...finding, logEnd: logEndOf(finding), failedThere };
  };

  return {
    ...judgement,
    requirements: judgement.requirements.map((result) => ({ ...result, findings: result.findings.map(explained) })),
  };
}
