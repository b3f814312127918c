import { chmodSync } from 'node:fs';
import { sandboxProblem } from '../../helpers/sandbox/sandbox.js';
import { Scratch } from '../../helpers/system/scratch.js';

export const scratch = Scratch.create();

/** A new folder that the sandbox's user may enter and write to. */
export function openFolder() {
  const folder = scratch.folder('open');
  chmodSync(folder, 0o777);
  return folder;
}

/** For use inside a `describe`. */
export function needSandbox() {
  before(async function () {
    const problem = await sandboxProblem(scratch);
    if (!problem) return;
    if (process.env.CI === 'true') throw new Error(`CI=true, and no sandbox can be made. ${problem}`);
    console.log(`    The sandbox tests are skipped. ${problem}`);
    this.skip();
  });
}
