import type { Plan } from '../helpers/history/saved-run.js';
import type { Finding } from '../helpers/verdicts/finding.js';
import type { Verdict } from '../helpers/verdicts/requirement.js';
import { failureStory } from '../reports/terminal/failure.js';
import type { Progress } from '../reports/terminal/progress.js';
import { mark } from '../reports/terminal/text.js';
import type { LabListener } from './lab/lab.js';

function worstOf(findings: Finding[] | undefined): Verdict {
  return (
    (['fail', 'inconclusive', 'pass'] as const).find((verdict) =>
      findings?.some((finding) => finding.verdict === verdict),
    ) ?? 'inconclusive'
  );
}

/** The story of each requirement's first failure, and a line for each scenario. */
export function narrator(plan: Plan, progress: Progress): LabListener {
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
