import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { Waits } from '../../helpers/harness/waits.js';
import { recovers } from '../../suites/drain/requirements/recovers.js';
import { DrainStory } from '../support/drain-story.js';

/** A request is never acknowledged, and each look at the cluster takes the next of these times. */
async function outcomeWithLooks(waitCapMs, ...looksMs) {
  const story = new DrainStory();
  story.header.timing.progressMs = 1;
  story.header.limits.waitCapMs = waitCapMs;
  story.request('drain', 'a');
  const sync = async () => {
    if (looksMs.length > 0) await sleep(looksMs.shift());
    story.sync();
    return story.rv;
  };
  const ignore = () => undefined;
  const waits = new Waits({
    history: story,
    sync,
    stop: ignore,
    announce: ignore,
    stopped: new AbortController().signal,
  });
  await waits.until('an acknowledgement', () => 'none');
  return story.outcome(recovers);
}

describe('a wait that expires', () => {
  it('fails the promise when the cluster answers at once', async () => {
    expect(await outcomeWithLooks(150_000)).to.match(/^fail: a got no acknowledgement/);
  });

  it('fails it after one slow answer', async () => {
    expect(await outcomeWithLooks(30_000, 250)).to.match(/^fail/);
  });

  it('is inconclusive when the harness itself can hardly get an answer', async () => {
    expect(await outcomeWithLooks(1500, 30, 30)).to.match(/^inconclusive: the machine is too busy \(/);
  });
});
