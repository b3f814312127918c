import { expect } from 'chai';
import { hasIdleCpu } from '../../runner/pool/size.js';

describe('the room for one more job', () => {
  const start = { ms: 0, busyMs: 0 };

  /** Two cores, of which so many were busy for nine seconds, and then so many for one. */
  function after(busyBefore, busyNow) {
    const last = { ms: 9000, busyMs: busyBefore * 9000 };
    return hasIdleCpu(2, [start, last], { ms: 10_000, busyMs: last.busyMs + busyNow * 1000 });
  }

  it('is there beside a target that mostly waits', () => expect(after(0.8, 0.8)).to.equal(true));

  it('is not there in a lull of a busy run', () => expect(after(1.7, 0.2)).to.equal(false));

  it('is gone as soon as the cores are busy', () => expect(after(0.2, 1.7)).to.equal(false));
});
