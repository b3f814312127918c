import { expect } from 'chai';
import { plain } from '../../reports/terminal/text.js';
import { nlc } from '../support/nlc.js';
import { useBrowser } from './browser.js';
import { drain, failing, hostile, passing, saveRun, textOf, uncordon } from './saved-runs.js';

const stormNodes = Array.from({ length: 53 }, (_, index) => `worker-${index + 1}`);

describe('in a browser', () => {
  const open = useBrowser();
  let failed, spiked;

  before(async () => {
    const storm = passing('drain/a-storm', [uncordon], stormNodes);
    failed = saveRun([failing(), storm], { planned: [failing(), storm, passing('drain/lost', [drain])] });
    spiked = saveRun([failing('drain/a-timeout', hostile)], {
      target: { name: hostile, identity: { url: `javascript:${hostile}` } },
      suiteVersion: hostile,
      again: [hostile],
      log: hostile,
    });
    for (const { exitCode, stderr } of await Promise.all([failed, spiked].map((folder) => nlc(['report', folder]))))
      expect({ exitCode, stderr }).to.deep.equal({ exitCode: 1, stderr: '' });
  });

  const eventShown = (page, text) => page.locator('.event p', { hasText: text }).waitFor();

  describe('the page', () => {
    it('leads from a failure to its evidence, and on to the log', async () => {
      const page = await open(failed, 'report.html');
      expect(await page.locator('.profiles li').first().innerText()).to.match(/drain:controller\s+not-conformant/);
      const failure = page.locator('.failure', { hasText: 'a was acknowledged as uncordoned while it was cordoned' });
      await failure.locator('.proof').first().waitFor();
      expect(await failure.locator('.proof').count()).to.equal(await failure.locator('.evidence li').count());

      await failure.getByRole('link', { name: 'spec.unschedulable is true' }).click();
      await eventShown(page, 'lastAppliedDrain = uncordon-new');
      expect(await page.locator('.event .changed').innerText()).to.match(
        /lastAppliedDrain\s+uncordon-new\s+was drain-new/,
      );
      expect(await page.locator('.explorer .proof:focus').getAttribute('title')).to.include('lastAppliedDrain');

      await page.getByRole('button', { name: 'Open controller.log' }).click();
      expect(await page.locator('dialog pre').innerText()).to.equal('a line of the log\n');
    });

    it('works by keyboard alone', async () => {
      const page = await open(failed, 'report.html');
      const link = page.locator('a:focus', { hasText: '504' });
      for (let tabs = 0; tabs < 20 && (await link.count()) === 0; tabs++) await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await eventShown(page, '504, injected before commit');
      const steps = [
        ['ArrowRight', 'lastAppliedDrain = uncordon-new'],
        ['ArrowDown', 'bystander  created'],
        ['e', 'unschedulable = true'],
      ];
      for (const [key, text] of steps) {
        await page.keyboard.press(key);
        await eventShown(page, text);
      }
      await page.keyboard.press('l');
      await page.locator('dialog pre').waitFor();
      await page.keyboard.press('Escape');
      await page.locator('.explorer .proof:focus').waitFor();
    });

    it('gives each of 53 nodes a lane with its cordon, and filters them', async () => {
      const page = await open(failed, 'report.html');
      await page.locator('summary', { hasText: 'a storm' }).click();
      const lanes = page.locator('.explorer .of-Node');
      await lanes.first().waitFor();
      expect(await lanes.locator('.name').allInnerTexts()).to.deep.equal(stormNodes);
      expect(await lanes.locator('.cordon').count()).to.equal(53);
      await page.getByLabel('Filter lanes').fill('worker-53');
      await lanes.nth(1).waitFor({ state: 'detached' });
      expect(await lanes.locator('.name').innerText()).to.equal('worker-53');
    });

    it('prints as the certification report', async () => {
      const page = await open(failed, 'report.html');
      await page.emulateMedia({ media: 'print' });
      const printed = await page.locator('body').innerText();
      for (const part of [
        'not-conformant',
        'not selected',
        `sha256:${'1'.repeat(64)}`,
        'history.jsonl',
        'not who made them',
      ])
        expect(printed).to.include(part);
      expect(await page.locator('#scenarios').isVisible()).to.equal(false);
    });

    it("keeps a cluster's text as text", async () => {
      const page = await open(spiked, 'report.html');
      expect(await page.locator('h1').textContent()).to.include(plain(hostile));
      await page.locator('.glance .proof').last().click();
      await eventShown(page, '<img src=x onerror=alert(1)>');
      await page.keyboard.press('l');
      expect(await page.locator('dialog pre').textContent()).to.equal(hostile);
      expect(await page.locator('img, a[href^=javascript]').count()).to.equal(0);
    });
  });

  describe('the Allure page', () => {
    it('leads from a failure to its steps, its log and its bug', async () => {
      expect(textOf(failed, 'allure.html')).not.to.match(/googletagmanager|gtag\(/);
      const page = await open(failed, 'allure.html');
      await page.getByText(uncordon).first().click();
      await page.getByText('(spec.unschedulable is true)').waitFor();
      const bug = page.getByRole('link', { name: 'a past public bug that broke the same promise' });
      expect(await bug.getAttribute('href')).to.include('2109963');
      await page.getByText('controller.log of drain/a-timeout').click();
      await page.getByText('a line of the log', { exact: true }).waitFor();
    });

    it("keeps a cluster's text as text", async () => {
      const page = await open(spiked, 'allure.html');
      await page.getByText(uncordon).first().click();
      await page.getByText('(spec.unschedulable is true)').waitFor();
      expect(await page.getByTestId('test-result-error').first().innerText()).to.include(
        '<img src=x onerror=alert(1)>',
      );
      expect(await page.locator('img[src=x]').count()).to.equal(0);
    });
  });

  describe('the XML', () => {
    /** The browser's parser is strict, and shares nothing with the writers. */
    async function select(folder, file, selector, attribute) {
      const page = await open(folder, 'report.html');
      return page.evaluate(
        ([xml, selector, attribute]) => {
          const parsed = new DOMParser().parseFromString(xml, 'application/xml');
          if (parsed.querySelector('parsererror')) throw new Error(parsed.querySelector('parsererror').textContent);
          return [...parsed.querySelectorAll(selector)].map((element) => element.getAttribute(attribute));
        },
        [textOf(folder, file), selector, attribute],
      );
    }

    it('of JUnit has a failure, an error for what is inconclusive, and skips', async () => {
      const names = (outcome) =>
        select(failed, 'junit_nlc.xml', `testsuites > testsuite > testcase:has(${outcome})`, 'name');
      expect(await names('failure')).to.deep.equal([uncordon]);
      expect(await names('error')).to.deep.equal([drain]);
      const [skipped] = await select(failed, 'junit_nlc.xml', 'testsuites', 'skipped');
      expect(await names('skipped'))
        .to.have.length(Number(skipped))
        .and.include('drain/recovers');
    });

    it("of JUnit and the badge keeps a cluster's text as text", async () => {
      const text = plain(hostile).replace('\uffff', '\ufffd');
      expect((await select(spiked, 'junit_nlc.xml', 'failure', 'message'))[0]).to.include(text);
      expect((await select(spiked, 'badge.svg', 'svg', 'aria-label'))[0]).to.include(text);
    });
  });
});
