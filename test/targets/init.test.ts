import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { chooseTarget } from '../../runner/choose-target.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';

describe('nlc init', () => {
  it('tells the next step, and writes a file that loads, also with every example switched on', async () => {
    const cwd = folderWith({ 'my é/bin/controller': '#!/bin/sh\n' });
    const { exitCode, stdout } = await nlc(['init', 'my é/nlc.yaml'], { cwd });
    expect(exitCode).to.equal(0);
    expect(stdout).to.include(
      "\n  nlc run --target 'my é/nlc.yaml' --set controller=./PROGRAM --only drain/recordons\n",
    );
    const [target, program] = [join(cwd, 'my é/nlc.yaml'), join(cwd, 'my é/bin/controller')];
    expect(chooseTarget({ target, set: [`controller=${program}`] }, builtInCatalogue).roles).to.have.keys('controller');

    writeFileSync(target, readFileSync(target, 'utf8').replace(/# (?= *[a-z][\w/-]*:)/g, ''));
    const { roles, identity, expectedFailures } = chooseTarget({ target }, builtInCatalogue);
    expect(roles).to.have.keys('controller', 'daemon');
    expect(roles.controller).to.deep.include({ env: { LOG_LEVEL: 'debug' } });
    expect([roles.controller.command[0], identity.version]).to.deep.equal([program, '1.0.0']);
    expect(expectedFailures).to.have.keys('drain/recordons');
  });

  it('overwrites nothing', async () => {
    const cwd = folderWith({ 'nlc.yaml': 'mine' });
    const { exitCode, stderr } = await nlc(['init'], { cwd });
    expect(stderr).to.equal('nlc: nlc.yaml exists, and is left as it is. Name another file: nlc init FILE');
    expect([exitCode, readFileSync(join(cwd, 'nlc.yaml'), 'utf8')]).to.deep.equal([2, 'mine']);
  });

  it('does not write through a link', async () => {
    const cwd = newFolder();
    symlinkSync('elsewhere', join(cwd, 'nlc.yaml'));
    expect([(await nlc(['init'], { cwd })).exitCode, existsSync(join(cwd, 'elsewhere'))]).to.deep.equal([2, false]);
  });
});
