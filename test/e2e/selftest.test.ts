import { expect } from 'chai';
import { nlc } from '../support/nlc.js';

describe('nlc selftest', () => {
  it('passes every correct style, and catches every defect', async function () {
    this.timeout(1_200_000);
    const defects = JSON.parse((await nlc(['list', '--defects', '--json'])).stdout);
    const { exitCode, all } = await nlc(['selftest', '--quick', '--seed', '1']);
    expect(exitCode, all).to.equal(0);
    for (const style of ['', '-polling', '-apply', '-crash-only', '-slow', '-dialect'])
      expect(all).to.match(new RegExp(`reference${style} (passes all|fails nothing in its part)`));
    for (const { name, caughtBy } of defects) expect(all).to.include(`${name} is caught by ${caughtBy}`);
  });
});
