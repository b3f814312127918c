// The package's entry point, and its whole API. docs/suites.md describes it.
export * from './suites/authoring.js';
export { builtInRequirement } from './suites/built-in.js';

export type { Report } from './reports/report.js';
export { run, type RunRequest } from './runner/from-code.js';
export type { RunListener, RunResult } from './runner/listener.js';
export { describeSuite, mochaGlobalSetup } from './runner/plain-mocha.js';
export { SetupError } from './helpers/system/setup-error.js';
