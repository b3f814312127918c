import { readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { listenOnLoopback } from '../../helpers/system/ports.js';
import { reportOn } from '../../runner/results/report.js';
import { writeMatrix } from '../../runner/results/matrix.js';
import { newFolder } from '../support/nlc.js';
import { useBrowser } from './browser.js';
import { drain, failing, passing, refusedEvictions, saveRun, textOf, uncordon } from './saved-runs.js';

const logLines = 60_000;
const lineOf = (number) => `line ${number} ${'.'.repeat(40)}\n`;

/** Both acknowledgements of its last node are false. The log grows by a line with each event. */
function storm(size) {
  const nodes = Array.from({ length: size }, (_, index) => `worker-${index + 1}`);
  const story = passing('drain/a-storm', [uncordon, drain], nodes);
  const node = nodes.at(-1);
  story.request('drain', node);
  story.acknowledge(node);
  story.controller.update('Node', node, { unschedulable: true });
  story.request('uncordon', node);
  story.acknowledge(node);
  for (const event of story.events) event.logged = { 'controller.log': logLines - story.events.length + event.seq };
  return story;
}

describe('the pages', () => {
  const open = useBrowser();
  const ignore = () => undefined;
  let stormy, mixed, lastSeq;

  before(async () => {
    const story = storm(320);
    lastSeq = story.events.at(-1).seq;
    stormy = saveRun([story], { log: Array.from({ length: logLines }, (_, index) => lineOf(index + 1)).join('') });
    await reportOn([stormy], {}, expect.fail);

    const cut = saveRun([passing('drain/cut-off', ['drain/max-unavailable'])]);
    const history = 'scenarios/drain/cut-off/history.jsonl';
    truncateSync(join(cut, history), textOf(cut, history).length - 5);
    const parts = [saveRun([failing()], { cluster: 'kind' }), saveRun([refusedEvictions()]), cut];
    mixed = join(newFolder(), 'mixed');
    await reportOn(parts, { out: mixed }, ignore);
  });

  const eventOf = (page) => page.locator('.event p').first().innerText();
  const hashOf = (page) => new URL(page.url()).hash;
  const eventShown = (page, text) => page.locator('.event p', { hasText: text }).waitFor();

  /** Whether the middle of the element is on the screen, and nothing else lies over it. */
  const isSeen = (locator) =>
    locator.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });

  describe('an address', () => {
    it('follows each pick, opens the same event afresh, and is undone by Back', async () => {
      const page = await open(mixed, 'report.html');
      await page.locator('summary', { hasText: 'a timeout' }).click();
      await page.waitForURL(/#scenario-0$/);
      await page.locator('.explorer .proof').first().click();
      await eventShown(page, 'unschedulable = true');
      const [first, firstHash] = [await eventOf(page), hashOf(page)];
      await page.keyboard.press('e');
      await eventShown(page, 'desiredDrain = uncordon');
      await page.getByLabel('Filter lanes').fill('bystander');
      await page.waitForURL(/filter=bystander/);

      const copy = await open(mixed, 'report.html', hashOf(page));
      expect(await eventOf(copy)).to.equal(await eventOf(page));
      expect(await copy.getByLabel('Filter lanes').inputValue()).to.equal('bystander');
      await page.goBack();
      await eventShown(page, 'unschedulable = true');
      expect([await eventOf(page), hashOf(page)]).to.deep.equal([first, firstHash]);
    });

    it('shows an event that is usually hidden, and says so when there is no such event or scenario', async () => {
      const { seq } = failing().events.find(({ type, verb }) => type === 'request' && verb === 'create');
      await eventShown(await open(mixed, 'report.html', `#scenario-0/event-${seq}`), 'CREATE');
      const page = await open(mixed, 'report.html', '#scenario-0/event-99999');
      await page.getByText('This scenario has no event 99999').waitFor();
      expect(await page.locator('.event').count()).to.equal(0);
      await (await open(mixed, 'report.html', '#scenario-77')).getByText('no such scenario').waitFor();
    });
  });

  describe('a storm of 320 nodes', () => {
    it('opens its log of 3 MB at the event, also from a copied link', async () => {
      const page = await open(stormy, 'report.html', `#scenario-0/event-${lastSeq}`);
      await page.locator('.explorer .mark:focus').waitFor();
      await page.keyboard.press('l');
      await page.waitForURL(/log=controller\.log/);
      await page.reload();
      expect(await page.locator('dialog pre mark').textContent()).to.equal(lineOf(logLines - 1));
      expect(await page.locator('dialog p').innerText()).to.include(`Line ${logLines - 1} is marked`);
      expect(await isSeen(page.locator('dialog pre mark'))).to.equal(true);
    });

    for (const width of [390, 800, 1280])
      it(`keeps a failure, its node and its detail in view at ${width} px`, async () => {
        const page = await open(stormy, 'report.html');
        await page.setViewportSize({ width, height: 800 });
        await page.locator('.glance .proof').first().waitFor();
        const link = page.getByRole('link', { name: 'spec.unschedulable is true' });
        expect((await link.locator('span').boundingBox()).width).to.be.above(280);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(width);

        await link.click();
        await page.locator('.explorer .mark:focus').waitFor();
        for (const key of ['End', 'ArrowLeft', 'ArrowUp']) {
          const before = hashOf(page);
          await page.keyboard.press(key);
          if (key !== 'End') await page.waitForFunction((hash) => location.hash !== hash, before);
          for (const part of ['.explorer .mark:focus', '.explorer .lane:has(:focus) .name', '.event p >> nth=0'])
            expect(await isSeen(page.locator(part)), `${part} after ${key}`).to.equal(true);
        }
        const touching = await page.locator('.explorer .involved').evaluate((lane) => {
          const boxes = [...lane.querySelectorAll('.mark')].map((mark) => mark.getBoundingClientRect());
          return boxes.filter((box, index) => index > 0 && box.left < boxes[index - 1].right).length;
        });
        expect(touching).to.equal(0);

        await page.goBack();
        await page.goBack();
        await page.goBack();
        await page.locator('.evidence a:focus').waitFor();
        expect(await isSeen(link)).to.equal(true);
      });

    it('says what a filter leaves out', async () => {
      const page = await open(stormy, 'report.html', '#scenario-0');
      await page.getByText('more lanes are not drawn').waitFor();
      await page.getByLabel('Filter lanes').fill('nothing');
      await page.getByText('No lane matches “nothing”').waitFor();
    });
  });

  describe('two failures of one scenario', () => {
    it('both have its log in Allure, and no green tick on their evidence', async () => {
      const folder = saveRun([storm(1)], { log: [1, ...Array(20).fill(2)].map(lineOf).join('') });
      await reportOn([folder], {}, expect.fail);
      const page = await open(folder, 'allure.html');
      for (const id of [uncordon, drain]) {
        await page.getByText(id).first().click();
        await page.getByText(`controller.log of drain/a-storm`).first().click();
        await page.getByText('line 1 ...').first().waitFor();
        expect(await page.locator('body').innerText())
          .to.include('mine abc123')
          .and.not.include('Failed to load');
        expect(
          await page.locator('[data-testid=test-result-step] [data-testid=tree-leaf-status-passed]').count(),
        ).to.equal(0);
        expect(
          await page.locator('[data-testid=test-result-step] [data-testid=tree-leaf-status-failed]').count(),
        ).to.be.above(1);
        await page.goto(page.url().split('#')[0]);
      }
    });
  });

  describe('a merged run', () => {
    it('tells of a failure, an inconclusive verdict and a history that is cut off, each with its cluster', async () => {
      const page = await open(mixed, 'report.html');
      expect(await page.locator('.failure .aside').innerText()).to.include('drain/a-timeout (kind v1.34.0)');
      expect(await page.locator('.doubt', { hasText: 'drain/cut-off' }).innerText()).to.include(
        'Run the scenario again',
      );
      const doubt = page.locator('.doubt', { hasText: drain });
      expect(await doubt.innerText()).to.match(
        /awaited\s+the target, for 5 s\s+last state\s+stuck\s+refused\s+404, 70 times/,
      );
      await doubt.getByRole('link', { name: 'refused 70 times' }).click();
      await eventShown(page, '/evict');
      await doubt.getByRole('link', { name: /^merged-runs\/2\/.*controller\.log/ }).click();
      expect(await page.locator('dialog pre').innerText()).to.equal('a line of the log\n');
    });

    it("prints the bug's address, and that hosts are fake", async () => {
      const page = await open(mixed, 'report.html');
      await page.emulateMedia({ media: 'print' });
      const after = await page
        .locator('.failure .outward')
        .evaluate((link) => getComputedStyle(link, '::after').content);
      expect(after).to.include('2109963');
      expect(await page.locator('#certification').innerText())
        .to.include('the hosts are fake')
        .and.match(/drain:controller\s+stand-ins: /);
    });
  });

  describe('from a slow server', () => {
    for (const [file, text] of [
      ['allure.html', uncordon],
      ['report.html', 'Line '],
    ])
      it(`${file} appears, and asks for nothing else`, async () => {
        const content = readFileSync(join(mixed, file));
        const piece = Math.ceil(content.length / 12);
        const server = createServer(async (_, response) => {
          response.setHeader('content-type', 'text/html');
          for (let start = 0; start < content.length; start += piece, await sleep(60))
            response.write(content.subarray(start, start + piece));
          response.end();
        });
        try {
          const address = `http://127.0.0.1:${await listenOnLoopback(server)}`;
          const page = await open(address, file, file === 'report.html' ? '#scenario-0' : '');
          await page.getByText(text).locator('visible=true').first().waitFor();
        } finally {
          server.close().closeAllConnections();
        }
      });
  });

  it('leads from each cell of a matrix to its evidence', async () => {
    const out = join(newFolder(), 'matrix');
    await writeMatrix([saveRun([passing()], { target: { name: 'theirs' } }), mixed], { out }, ignore);
    for (const [verdict, evidence] of [
      ['pass', 'drain/a-rollout'],
      ['fail', 'spec.unschedulable is true'],
    ]) {
      const page = await open(out, 'matrix.html');
      await page.locator('tr', { hasText: uncordon }).getByRole('link', { name: verdict }).click();
      await page.locator(':target', { hasText: evidence }).waitFor();
    }
  });
});
