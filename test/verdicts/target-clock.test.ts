import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { TargetClock } from '../../helpers/harness/target-clock.js';
import { Waits } from '../../helpers/harness/waits.js';
import { Story } from '../support/story.js';

/** A clock whose rounds of 10 ms really take these times. Returns it after the last. */
async function clockAfter(...roundsMs) {
  let real = 0;
  const clock = new TargetClock(() => real);
  const stop = new AbortController();
  const ask = async () => {
    real += roundsMs.shift();
    if (roundsMs.length === 0) stop.abort();
  };
  await clock.follow(ask, 10, stop.signal);
  return { clock, pass: (ms) => (real += ms) };
}

describe("the target's clock", () => {
  for (const [what, rounds, counted] of [
    ['counts rounds that are answered in time', [10, 15, 200], 225],
    ['counts nothing of a stall', [10, 10_000, 10], 20],
    ['goes on slowly on a machine that is always late', [500, 500, 500], 20],
  ]) {
    it(what, async () => expect((await clockAfter(...rounds)).clock.now()).to.equal(counted));
  }

  it("does not count the harness's own delays, even two at once", async () => {
    const { clock, pass } = await clockAfter(10);
    await clock.without(async () => {
      await clock.without(async () => pass(100));
      pass(100);
    });
    pass(5);
    expect(clock.now()).to.equal(15);
  });

  it('remembers a long stall for as long as it is asked to', async () => {
    const { clock, pass } = await clockAfter(10_010, 10);
    expect(clock.stallWithin(500)).to.equal(10_000);
    pass(500);
    expect(clock.stallWithin(500)).to.equal(undefined);
    expect((await clockAfter(1000, 10)).clock.stallWithin(500)).to.equal(undefined);
  });
});

describe('a wait', () => {
  /** The time is the test's to set. `onSync` runs at each look at the cluster. */
  function waitsOn(story, time, onSync = () => undefined) {
    Object.assign(story.header.timing, { settleMs: 10, progressMs: 10 });
    const [ignore, stopped] = [() => undefined, new AbortController().signal];
    const sync = async () => (onSync(), story.rv);
    const waits = new Waits({ history: story, sync, stop: ignore, announce: ignore, stopped });
    waits.clock.now = () => time.now;
    return waits;
  }

  it('has not settled until the target has had the whole time', async () => {
    const [story, time] = [new Story(), { now: 0 }];
    const seen = [];
    await waitsOn(story, time, () => seen.push((time.now += 2))).settle();
    expect(seen).to.deep.equal([2, 4, 6, 8, 10, 12]);
  });

  for (const [waitedMs, endsAt] of [
    [6, 18],
    [1000, 52],
  ])
    it(`makes up for ${waitedMs} ms that the target waited for answers, up to four settles`, async () => {
      const [story, time] = [new Story(), { now: 0 }];
      const waits = waitsOn(story, time, () => (time.now += 2));
      waits.answerTime = {
        get ms() {
          return time.now > 2 ? waitedMs : 0;
        },
      };
      await waits.settle();
      expect(time.now).to.equal(endsAt);
    });

  async function expiryAfter(commands) {
    const [story, time] = [new Story(), { now: 0 }];
    const waits = waitsOn(story, time);
    const waited = waits.until('the end', () => 'working');
    for (const [effect, detail, more] of commands) {
      time.now += 8;
      story.record({ type: 'host', node: 'a', what: 'command', effect, detail, ...more });
      waits.wake();
      await sleep(20);
    }
    time.now += 10;
    await waited;
    return story.events.find(({ type }) => type === 'expiry').waitedMs;
  }

  it('takes new work on a host for progress', async () => {
    const work = [
      ['read', 'rpm-ostree status'],
      ['change', 'rpm-ostree kargs --append=a'],
      ['change', 'rpm-ostree kargs --append=b'],
    ];
    expect(await expiryAfter(work)).to.equal(34);
  });

  it('does not take machines that keep coming for progress', async () => {
    expect(await expiryAfter([1, 2, 3].map((n) => [undefined, 'joined', { what: 'boot', node: `new-${n}` }]))).to.equal(
      16,
    );
  });

  it('does not take polling for progress', async () => {
    expect(await expiryAfter([1, 2, 3, 4].map((n) => ['read', `journalctl --since ${n}`]))).to.equal(24);
  });
});
