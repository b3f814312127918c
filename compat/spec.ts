// A scenario as a Mocha suite, played by the `perform` that a root hook puts into the tests' context.
import { expect } from 'chai';
import type { Finding } from '../helpers/verdicts/finding.js';
import { type Requirement, suiteOf } from '../helpers/verdicts/requirement.js';
import type { Scenario } from '../helpers/world/scenario.js';
import { assertHeld } from '../reports/mocha/binding.js';
import { run as runNlc } from '../runner/from-code.js';
import { fromCommandLine } from '../runner/plain-mocha.js';

export interface Performance {
  findings: Finding[];
  folder: string;
}

export interface SpecContext {
  perform(scenario: Scenario, run: number): Promise<Performance | undefined>;
}

async function performByRunner({ id, judges }: Scenario): Promise<Performance> {
  const { folder, report } = await runNlc({ ...fromCommandLine(), only: judges.map((judged) => judged.id) });
  return {
    folder,
    findings: report.requirements.flatMap(({ findings }) => findings).filter(({ scenario }) => scenario === id),
  };
}

export function describeScenario(scenario: Scenario, judged: Requirement[] = scenario.judges, run = 0): void {
  describe(`${suiteOf(scenario.id)}: ${scenario.title}`, function () {
    this.timeout(0);
    let findings: Finding[] | undefined;

    before(async function () {
      const context = this as Partial<SpecContext>;
      findings = (await (context.perform ? context.perform(scenario, run) : performByRunner(scenario)))?.findings;
    });

    for (const { id } of judged) {
      it(id, function () {
        const finding = findings?.find(({ requirement }) => requirement === id);
        if (!finding) this.skip();
        assertHeld(finding.verdict, `${id}: ${finding.reason}`);
      });
    }

    it('breaks no other promise', function () {
      if (!findings) this.skip();
      const others = findings.filter(({ requirement }) => !judged.some(({ id }) => id === requirement));
      expect(others.map(({ requirement, reason }) => `${requirement}: ${reason}`)).to.deep.equal([]);
    });
  });
}
