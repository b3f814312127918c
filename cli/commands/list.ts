import { suiteOf } from '../../helpers/verdicts/requirement.js';
import { plain } from '../../reports/terminal/text.js';
import { type Catalogue, loadCatalogue } from '../../runner/catalogue.js';
import type { SuiteOptions } from '../../runner/options.js';
import { defectsOf } from '../../targets/target.js';

interface ListedScenario {
  id: string;
  title: string;
  role: string;
  cluster: 'lab' | 'live';
  judges: string[];
}

function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export interface ListOptions extends SuiteOptions {
  json?: boolean;
  defects?: boolean;
  scenarios?: boolean;
}

function scenariosOf({ scenarios, liveScenarios }: Catalogue): ListedScenario[] {
  return [...scenarios, ...liveScenarios].map(({ id, title, role, judges }, position) => ({
    id,
    title,
    role,
    cluster: position < scenarios.length ? 'lab' : 'live',
    judges: judges.map((requirement) => requirement.id),
  }));
}

const scenarioTable = (all: ListedScenario[]): string =>
  table(all.map(({ id, cluster, role, judges }) => [id, cluster, role, judges.join(', ')]));

export async function list({ json, defects, scenarios, suite }: ListOptions): Promise<void> {
  const catalogue = await loadCatalogue(suite);
  const print = (value: object, text: string): void => console.log(json ? JSON.stringify(value, null, 2) : text);
  if (defects) {
    const all = Object.entries(defectsOf('reference')).map(([name, defect]) => ({ name, ...defect }));
    return print(all, table(all.map(({ name, caughtBy, description }) => [name, caughtBy, description])));
  }
  const played = scenariosOf(catalogue);
  if (scenarios) return print(played, scenarioTable(played));
  const all = catalogue.requirements.map(({ id, level, role, promise }) => ({
    id,
    suite: suiteOf(id),
    level,
    role,
    promise,
  }));
  const rows = all.map(({ id, level, role, promise }) => [id, level, role, plain(promise)]);
  const heading = 'Scenarios, with where they play, their role and what they judge:';
  print(all, [table(rows), '', heading, scenarioTable(played)].join('\n'));
}
