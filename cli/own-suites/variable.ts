/** Tells Mocha's workers the files of `--suite`, as a JSON list. */
export const suitesVariable = 'NLC_WORKER_SUITES';
