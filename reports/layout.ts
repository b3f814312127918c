// Where things are in the folder of a run.

export const reportFiles = {
  json: 'report.json',
  page: 'report.html',
  certificate: 'conformance.yaml',
  badge: 'badge.svg',
  junit: 'junit_nlc.xml',
  markdown: 'summary.md',
  allure: 'allure.html',
} as const;

export const allureFolder = 'allure-results';
/** The label by which nlc knows its own among the results in that folder. */
export const allureHost = { name: 'host', value: 'nlc' };
export const clusterLogsFolder = 'kind-logs';
export const explorationFile = 'exploration.json';
export const mergedFolder = 'merged-runs';

/** What goes before the paths of a run's own files. A lone run lies in the folder itself. */
export const runPath = (index: number, count: number): string => (count === 1 ? '' : `${mergedFolder}/${index + 1}/`);

export const matrixFiles = { page: 'matrix.html', markdown: 'matrix.md' } as const;

/** Beside a matrix, the copy of the run in one of its columns. */
export const implementationFolder = (column: number): string => `implementation-${column + 1}`;
