// `nlc report --matrix`
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasOwnFolder, readStored } from '../../helpers/history/reader.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { implementationFolder, matrixFiles } from '../../reports/layout.js';
import { buildMatrix, type Matrix, matrixMarkdown, matrixMarker } from '../../reports/matrix.js';
import { matrixHtml } from '../../reports/page/matrix.js';
import { buildReport, replaceFile } from '../../reports/report.js';
import { writeReports } from '../../reports/write-reports.js';
import { loadCatalogue } from '../catalogue.js';
import type { ReportOptions } from '../options.js';
import { ownFiles, removeFiles } from './own-files.js';
import { assertSpared, copyRuns, readUnchanged } from './report.js';

function assertReplaceable(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !(stats.isFile() && readStored(path).toString().trimEnd().endsWith(matrixMarker)))
    throw new SetupError(`${path} is in the way, and nlc did not write it. Name another folder with --out.`);
}

/** Each folder is a column. Its run is copied, so that the matrix can be published with its evidence. */
export async function writeMatrix(
  folders: string[],
  { out = join('results', 'matrix'), suite }: ReportOptions,
  warn: (message: string) => void,
): Promise<{ folder: string; matrix: Matrix }> {
  const catalogue = await loadCatalogue(suite);
  const columns = folders.map((folder) => readUnchanged(folder, catalogue, warn));
  const reports = columns.map((runs) => buildReport(catalogue.requirements, runs));
  const matrix = buildMatrix(
    reports,
    folders.map((folder) => basename(realpathSync(folder))),
  );

  // Those of an earlier, wider matrix too.
  const copies: string[] = [];
  while (copies.length < folders.length || existsSync(join(out, implementationFolder(copies.length)))) {
    hasOwnFolder(out, implementationFolder(copies.length));
    copies.push(join(out, implementationFolder(copies.length)));
  }
  for (const copy of copies) assertSpared(copy, folders);
  for (const file of Object.values(matrixFiles)) assertReplaceable(join(out, file));
  for (const [column, copy] of copies.entries()) {
    const [runs, report] = [columns[column], reports[column]];
    if (runs && report) await writeReports(copyRuns(runs, copy), report, runs, warn);
    else removeFiles(out, ownFiles(copy));
  }
  replaceFile(join(out, matrixFiles.page), matrixHtml(matrix));
  replaceFile(join(out, matrixFiles.markdown), matrixMarkdown(matrix));
  return { folder: out, matrix };
}
