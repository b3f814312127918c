import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { assertSandbox, sandboxProblem } from '../../helpers/sandbox/sandbox.js';
import { findProgram } from '../../helpers/system/programs.js';
import { needSandbox, openFolder, scratch } from '../support/sandbox.js';

describe('the probe of the sandbox', () => {
  needSandbox();
  const { PATH } = process.env;
  after(() => (process.env.PATH = PATH));

  it('finds that capabilities can be had', async () => {
    expect(await sandboxProblem(scratch, ['CAP_SYS_CHROOT'])).to.equal(undefined);
  });

  it('refuses only the roles that need them, where bwrap gives none', async () => {
    const folder = openFolder();
    const wrapper = `#!${findProgram('bash')}\nexec ${findProgram('bwrap')} "\${@/#--cap-add/--cap-drop}"\n`;
    writeFileSync(join(folder, 'bwrap'), wrapper, { mode: 0o755 });
    process.env.PATH = [folder, PATH].join(delimiter);
    await assertSandbox('daemon', scratch);
    const { message } = await assertSandbox('windows', scratch).catch((error) => error);
    expect(message)
      .to.include('cannot give it capabilities (CAP_NET_BIND_SERVICE)')
      .and.include('bwrap-userns-restrict');
  });
});
