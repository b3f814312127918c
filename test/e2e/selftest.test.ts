import { expect } from 'chai';
import { nlc } from '../support/nlc.js';

describe('nlc selftest', () => {
  it('passes both correct variants, and catches every defect', async function () {
    this.timeout(600_000);
    const defects = JSON.parse((await nlc(['list', '--defects', '--json'])).stdout);
    const { exitCode, all } = await nlc(['selftest']);
    expect(exitCode, all).to.equal(0);
    expect(all).to.include('reference passes all').and.include('reference-polling passes all');
    for (const { name, caughtBy } of defects) expect(all).to.include(`${name} is caught by ${caughtBy}`);
  });
});
