import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { newFolder } from '../support/nlc.js';

const page = readFileSync(join(packageRoot, 'docs/tutorial.md'), 'utf8');

/** Each block of code after the installation, with the prose that follows it. */
const blocks = [...page.slice(page.indexOf('\n## 2.')).matchAll(/^```(\w+)\n(.*?)\n```(.*?)(?=^```|(?![^]))/gms)];

/** Links stand for the first step. test/package/install.e2e.test.ts packs and installs for real. */
function folderWithNlc() {
  const cwd = newFolder();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{}');
  symlinkSync(packageRoot, join(cwd, 'node_modules/node-lifecycle-conformance'));
  symlinkSync(join(packageRoot, 'bin/nlc.js'), join(cwd, 'node_modules/.bin/nlc'));
  return cwd;
}

/** Times differ between runs, and the page writes … for what it leaves out. */
function patternOf(shown) {
  const literal = shown.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(literal.replace(/ +\d+\\\.\d+ s/g, ' +[\\d.]+ s').replace(/\n…|…/g, '[^]*'));
}

describe('the tutorial', function () {
  this.timeout(300_000);

  it('leads from a failure through its fix to a certificate, and prints what the page shows', async () => {
    const cwd = folderWithNlc();
    const read = (file) => readFileSync(join(cwd, file), 'utf8');
    const exitCodes = [];
    let printed;
    for (const [, language, code, prose] of blocks) {
      if (language === 'sh') {
        const env = { npm_config_offline: 'true', npm_config_yes: 'false' };
        const { exitCode, all } = await execa('sh', ['-ec', code], { cwd, env, all: true, reject: false });
        expect(exitCode, `${code}\n${all}`).to.equal(Number(/exits with code (\d)/.exec(prose)?.[1] ?? 0));
        exitCodes.push(exitCode);
        printed = all;
      } else if (language === 'diff') {
        const [before, after] = code.split('\n').map((line) => line.slice(1));
        expect(read('drainer.mjs').split(before)).to.have.length(2);
        writeFileSync(join(cwd, 'drainer.mjs'), read('drainer.mjs').replace(before, after));
      } else if (language === 'yaml') expect(read('nlc.yaml')).to.include(code);
      else expect(patternOf(code).test(printed), `${code}\n\nis not in\n\n${printed}`).to.equal(true);
    }
    expect(exitCodes).to.eql([0, 1, 0, 0, 0]);
    expect(read('before/report.html')).to.include('is still terminating');
  });
});
