import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { gzipParts } from '../../helpers/system/gzip.js';
import { edit, passing, saveRun } from '../reports/saved-runs.js';
import { filesUnder } from '../support/background-run.js';
import { newFolder, nlc } from '../support/nlc.js';

describe('a bundle', () => {
  let original;
  before(() => nlc(['report', (original = saveRun([passing()]))]));

  function copyWith(change) {
    const folder = newFolder();
    cpSync(original, folder, { recursive: true });
    for (const { path } of filesUnder(folder)) change(path);
    return folder;
  }
  const toCrlf = (path) => writeFileSync(path, readFileSync(path, 'latin1').replace(/\r?\n/g, '\r\n'), 'latin1');

  for (const [way, change] of Object.entries({
    macOS: (path) =>
      [`._${basename(path)}`, '.DS_Store'].forEach((name) =>
        writeFileSync(join(dirname(path), name), '\0\x05\x16\x07'),
      ),
    'a checkout with CRLF': toCrlf,
  }))
    it(`that passed through ${way} verifies`, async () => {
      const { exitCode, stdout, stderr } = await nlc(['check', copyWith(change)]);
      expect({ exitCode, stderr }).to.deep.equal({ exitCode: 0, stderr: '' });
      expect(stdout).to.include('The reports agree');
    });

  it('with CRLF and an edit does not', async () => {
    const [folder, log] = [copyWith(toCrlf), 'scenarios/drain/a-rollout/controller.log'];
    edit(folder, log, (text) => text.replace('line', 'lie'));
    const { exitCode, stderr } = await nlc(['check', folder]);
    expect(stderr).to.include(`${log} does not match its digest`).and.not.include('history.jsonl');
    expect(exitCode).to.equal(2);
  });
});

describe("a page's data that is packed in parts", () => {
  for (const count of [0, 1, 1024, 3000])
    it(`unpacks whole from ${count}`, () => {
      const parts = [...Array(count).keys()].map((index) => `${index}é`.padEnd(1024, '.'));
      expect(gunzipSync(gzipParts(parts)).toString()).to.equal(parts.join(''));
    });
});
