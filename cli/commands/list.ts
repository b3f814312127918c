import { suiteOf } from '../../helpers/verdicts/requirement.js';
import { plain } from '../../reports/terminal/text.js';
import { requirements } from '../../suites/catalogue.js';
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

export function list({ json, defects }: { json?: boolean; defects?: boolean }): void {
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
