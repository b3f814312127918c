import { suiteOf } from '../../helpers/verdicts/requirement.js';
import { plain } from '../../reports/terminal/text.js';
import { loadCatalogue } from '../../runner/catalogue.js';
import type { SuiteOptions } from '../../runner/options.js';
import { defectsOf } from '../../targets/target.js';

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

export async function list({
  json,
  defects,
  suite,
}: SuiteOptions & { json?: boolean; defects?: boolean }): Promise<void> {
  const { requirements } = await loadCatalogue(suite);
  if (defects) {
    const all = Object.entries(defectsOf('reference')).map(([name, defect]) => ({ name, ...defect }));
    console.log(
      json
        ? JSON.stringify(all, null, 2)
        : table(all.map(({ name, caughtBy, description }) => [name, caughtBy, description])),
    );
    return;
  }
  const all = requirements.map(({ id, level, role, promise }) => ({ id, suite: suiteOf(id), level, role, promise }));
  console.log(
    json
      ? JSON.stringify(all, null, 2)
      : table(all.map(({ id, level, role, promise }) => [id, level, role, plain(promise)])),
  );
}
