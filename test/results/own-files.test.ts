import { cpSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect } from 'chai';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { conclude } from '../../runner/results/conclude.js';
import { prepareOutFolder, releaseOutFolder } from '../../runner/results/folder.js';
import { withListing } from '../../runner/results/own-files.js';
import { checkRun, reportOn } from '../../runner/results/report.js';
import { edit, failing, passing, saveRun, saveShards } from '../reports/saved-runs.js';
import { filesUnder } from '../support/background-run.js';
import { folderWith } from '../support/files.js';
import { newFolder } from '../support/nlc.js';

const scenario = 'scenarios/drain/a-timeout';
const quiet = () => undefined;
const contentsOf = (folder) =>
  Object.fromEntries(filesUnder(folder).map(({ path, text }) => [relative(folder, path), text]));

function add(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

function replace(folder, subfolders = []) {
  prepareOutFolder(folder, subfolders);
  releaseOutFolder(folder);
}

function expectRefusal(folder, message, subfolders = []) {
  const before = contentsOf(folder);
  expect(() => replace(folder, subfolders)).to.throw(message);
  expect(contentsOf(folder)).to.deep.equal(before);
}

describe('--out', () => {
  let reported;
  const earlierRun = () => {
    const folder = newFolder();
    cpSync(reported, folder, { recursive: true });
    return folder;
  };

  before(async () => {
    reported = saveRun([failing()]);
    await withListing(join(reported, 'kind-logs'), async () => add(reported, { 'kind-logs/node/kubelet.log': 'kind' }));
    await conclude(reported, builtInCatalogue, {
      signal: new AbortController().signal,
      listener: { warn: expect.fail },
    });
  });

  it('removes all of an earlier run', () => {
    const folder = earlierRun();
    expect(readdirSync(folder)).to.include.members(['allure-results', 'kind-logs', 'scenarios', 'allure.html']);
    replace(folder);
    expect(readdirSync(folder)).to.deep.equal([]);
  });

  it("keeps the user's files, wherever they lie among those of the run", () => {
    const folder = earlierRun();
    const mine = {
      'notes.md': 'mine',
      'scenarios/mine.yaml': 'mine',
      [`${scenario}/notes.txt`]: 'mine',
      [`${scenario}/tcpdump.log`]: 'mine',
      [`${scenario}/schedule.yaml`]: 'mine',
      'scenarios/drain/my-copy/history.jsonl': contentsOf(folder)[`${scenario}/history.jsonl`],
      'allure-results/1-result.json': JSON.stringify({
        uuid: '1',
        labels: [],
        attachments: [{ source: '1-attachment.txt' }],
      }),
      'allure-results/1-attachment.txt': 'mine',
      'allure-results/environment.properties': 'mine',
      'kind-logs/node/mine.log': 'mine',
      'merged-runs/1/mine.txt': 'mine',
    };
    add(folder, mine);
    replace(folder);
    expect(contentsOf(folder)).to.deep.equal(mine);
  });

  it('removes a merged report, and keeps what was added to it', async () => {
    const out = newFolder();
    await reportOn(saveShards([passing(), failing()]), { out }, quiet);
    add(out, { 'merged-runs/2/notes.md': 'mine' });
    replace(out);
    expect(contentsOf(out)).to.deep.equal({ 'merged-runs/2/notes.md': 'mine' });
  });

  for (const text of ['{ "tool": "nlc-run" }', '{ "format": "nlc-run" }', 'about "nlc-run"']) {
    it(`takes no run.json for a run that only says ${text}`, () =>
      expectRefusal(
        folderWith({ 'run.json': text, 'scenarios/a/b/c': 'mine' }),
        'it holds run.json and scenarios, which nlc did not write',
      ));
  }

  it('does not write over a report that was edited', () => {
    const folder = earlierRun();
    edit(folder, 'summary.md', (text) => `${text}\nMy remarks`);
    expectRefusal(folder, 'it holds summary.md, which nlc did not write');
  });

  it("does not take the user's log for evidence of the new run", () => {
    const folder = earlierRun();
    add(folder, { [`${scenario}/tcpdump.log`]: 'mine' });
    expectRefusal(folder, `it holds ${scenario}/tcpdump.log, which nlc did not write`, [scenario]);
  });

  for (const linked of ['scenarios', 'allure-results', scenario]) {
    it(`removes nothing through a link at ${linked}`, () => {
      const [folder, outside] = [earlierRun(), join(newFolder(), 'outside')];
      renameSync(join(folder, linked), outside);
      symlinkSync(outside, join(folder, linked));
      const before = contentsOf(outside);
      expect(() => replace(folder, [scenario])).to.throw('is a link or a file, where a run has a folder');
      expect(contentsOf(outside)).to.deep.equal(before);
    });
  }
});

describe('a bundle with a link that leads outside', () => {
  const messageOf = (work) =>
    work.then(
      () => 'it was read',
      ({ message }) => message,
    );

  async function expectNothingRead(folder, linked) {
    const [outside, out] = [join(newFolder(), 'outside'), newFolder()];
    renameSync(join(folder, linked), outside);
    symlinkSync(outside, join(folder, linked));
    const refusal = /is a link or a file, where a run has a folder|is not a regular file/;
    expect(await messageOf(checkRun(folder, {}, quiet)))
      .to.match(refusal)
      .and.include(linked);
    expect(await messageOf(reportOn([folder], { out }, quiet))).to.match(refusal);
    expect(readdirSync(out)).to.deep.equal([]);
  }

  for (const linked of [
    'scenarios',
    'scenarios/drain',
    scenario,
    `${scenario}/controller.log`,
    `${scenario}/history.jsonl`,
    'run.json',
  ])
    it(`at ${linked} is refused`, () => expectNothingRead(saveRun([failing()]), linked));

  for (const linked of ['merged-runs', 'merged-runs/1']) {
    it(`at ${linked} is refused`, () => {
      const folder = newFolder();
      saveShards([passing(), failing()]).forEach((shard, index) =>
        cpSync(shard, join(folder, `merged-runs/${index + 1}`), { recursive: true }),
      );
      return expectNothingRead(folder, linked);
    });
  }

  it('is no such bundle when the link is the way to it, as results/latest is', async () => {
    const latest = join(newFolder(), 'latest');
    symlinkSync(saveRun([passing()]), latest);
    expect((await checkRun(latest, {}, quiet)).exitCode).to.equal(0);
  });
});
