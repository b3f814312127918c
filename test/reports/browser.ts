import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { findProgram } from '../../helpers/system/programs.js';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram).find(Boolean);

/**
 * For use inside a `describe`. Returns the function that opens a file, in a folder or on a server of the test's. Each test also fails on a console error, an
 * exception, a dialog or a request for anything but that file.
 */
export function useBrowser() {
  let browser, context, complaints;

  before(async function () {
    if (!executablePath && process.env.CI === 'true') throw new Error('CI=true, and no chromium is on PATH.');
    if (!executablePath) {
      console.log('    The browser tests are skipped: no chromium is on PATH.');
      this.skip();
    }
    // No name resolves, so not even the browser's own services reach a network.
    const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server', '--disable-quic'];
    browser = await chromium.launch({ executablePath, args });
  });

  beforeEach(async () => {
    complaints = [];
    context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 900 } });
  });

  afterEach(async () => {
    await context.close();
    expect(complaints).to.deep.equal([]);
  });

  after(() => browser?.close());

  return async (folder, file, hash = '') => {
    const isServed = folder.startsWith('http://127.0.0.1:');
    const url = isServed ? `${folder}/${file}` : pathToFileURL(join(folder, file)).href;
    await context.setOffline(!isServed);
    const page = await context.newPage();
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('dialog', (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => {
      const followsLink = request.isNavigationRequest() && request.url().startsWith('file:');
      const own = followsLink || request.url().startsWith(url) || /^(data|blob):/.test(request.url());
      if (!own) complaints.push(`a request for ${request.url()}`);
    });
    await page.goto(url + hash);
    return page;
  };
}
