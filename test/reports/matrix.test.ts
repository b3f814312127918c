import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { newFolder, nlc } from '../support/nlc.js';
import { drain, failing, hostile, passing, saveRun, textOf, uncordon } from './saved-runs.js';

describe('nlc report --matrix', () => {
  const out = newFolder();
  let good;

  before(async () => {
    good = saveRun([passing('drain/a-rollout', [uncordon, drain])]);
    const bad = saveRun([failing()], { target: { name: hostile } });
    const { exitCode, all } = await nlc(['report', good, bad, '--matrix', '--out', out]);
    expect(exitCode, all).to.equal(0);
  });

  it('has a row for what any run selected, whose cells lead to places that exist', () => {
    const table = textOf(out, 'matrix.md');
    expect(table).to.include(
      `| \`${uncordon}\` | [✅ pass](implementation-1/report.html#${uncordon}) | [❌ fail](implementation-2/report.html#${uncordon}) |`,
    );
    const links = [...table.matchAll(/\]\((implementation-\d\/report\.html)#(.*?)\)/g)];
    expect(links).to.have.length(6);
    for (const [, page, anchor] of links) expect(textOf(out, page)).to.include(` id="${anchor}"`);
  });

  it("keeps an implementation's name as text", () => {
    expect(textOf(out, 'matrix.md')).not.to.match(/(?<!\\)<img/);
    expect(textOf(out, 'matrix.html')).not.to.include('<img');
  });

  it('refuses to replace a run that it reads', async () => {
    const { exitCode, stderr } = await nlc(['report', join(out, 'implementation-2'), '--matrix', '--out', out]);
    expect([exitCode, stderr.includes('which is being read')]).to.deep.equal([2, true]);
  });

  it("replaces an earlier matrix whole, but no file of the user's", async () => {
    expect((await nlc(['report', good, '--matrix', '--out', out])).exitCode).to.equal(0);
    expect(existsSync(join(out, 'implementation-2'))).to.equal(false);
    writeFileSync(join(out, 'matrix.md'), 'mine');
    expect((await nlc(['report', good, '--matrix', '--out', out])).exitCode).to.equal(2);
    expect(textOf(out, 'matrix.md')).to.equal('mine');
  });
});
