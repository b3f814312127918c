import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';

// Short, so that a run accepts a folder in it as its TMPDIR.
const parent = tmpdir().length > 20 ? '/tmp' : tmpdir();
const temporary = realpathSync(mkdtempSync(join(parent, 'nlc-test-')));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));

export const newFolder = () => mkdtempSync(join(temporary, 'case-'));

/** Runs the built command line as a user would, in an empty folder. */
export const nlc = (args, options = {}) =>
  execa(process.execPath, [join(packageRoot, 'bin/nlc.js'), ...args], {
    reject: false,
    all: true,
    cwd: newFolder(),
    ...options,
  });

export const readReport = (folder) => JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
