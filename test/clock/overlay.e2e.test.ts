import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { findProgram } from '../../helpers/system/programs.js';
import { readsClockRate } from '../../targets/clock-rate.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';

describe('a Go program that is built with the overlay', function () {
  this.timeout(300_000);
  const program = join(newFolder(), 'sleeper');

  before(async function () {
    if (!findProgram('go') || process.platform !== 'linux') {
      if (process.env.CI === 'true') throw new Error('CI=true, and no go is on PATH.');
      this.skip();
    }
    const { stdout: overlay, stderr } = await nlc(['overlay'], { env: { NLC_CACHE: newFolder() } });
    expect(stderr).to.equal('');
    const source = join(packageRoot, 'test/clock/sleeper/main.go');
    await execa('go', ['build', '-overlay', overlay, '-o', program, source], { env: { CGO_ENABLED: '0' } });
  });

  async function waitsOf(duration, rate) {
    const { stderr } = await execa(program, [duration], { env: { NLC_CLOCK_RATE: rate } });
    const waits = stderr.split('\n').map((line) => line.split(' '));
    expect(waits.map(([name]) => name)).to.deep.equal(['sleep', 'context', 'deadline']);
    return waits.map(([, own, wall]) => ({ own: own / 1e6, wall: wall / 1e6 }));
  }

  for (const rate of [undefined, '1', 'ten'])
    it(`keeps real time at the rate ${rate}`, async () => {
      for (const { own, wall } of await waitsOf('300ms', rate)) {
        expect(own).to.be.at.least(0.3);
        expect(own / wall).to.be.closeTo(1, 0.25);
      }
    });

  it('waits a minute of its own in a hundredth of that', async () => {
    for (const { own, wall } of await waitsOf('60s', '100')) {
      expect(own).to.be.at.least(60);
      expect(own / wall).to.be.closeTo(100, 25);
      // Only a sleep that was not shortened takes this long.
      expect(wall).to.be.below(30);
    }
  });

  it('is told from one that was not', () => {
    expect([readsClockRate(program), readsClockRate(findProgram('go'))]).to.deep.equal([true, false]);
  });

  it("does not replace an overlay of the user's", async () => {
    const [theirs, empty] = [folderWith({ 'overlay.json': '{}' }), newFolder()];
    const { exitCode, stderr } = await nlc(['overlay', '--out', theirs]);
    expect([exitCode, readFileSync(join(theirs, 'overlay.json'), 'utf8')]).to.deep.equal([2, '{}']);
    expect(stderr).to.include('was not written by nlc');
    for (const time of ['first', 'second'])
      expect((await nlc(['overlay', '--out', empty])).stdout, time).to.equal(join(empty, 'overlay.json'));
  });
});

describe('nlc overlay', () => {
  function toolchain(moduleCache) {
    const go = `#!/bin/sh\nroot="$(dirname "$0")"\necho "$root"; echo go1.99; echo "${moduleCache}"\n`;
    return join(folderWith({ go, 'src/runtime/time_nofake.go': 'package runtime\n' }), 'go');
  }

  for (const [what, go, message] of [
    ['a runtime that it does not recognise', toolchain('/none'), /does not recognise the runtime go1\.99: .*nofake/],
    ['a toolchain in the module cache', toolchain('$(dirname "$root")'), /allows no overlay\. Copy \//],
    ['a missing go', './no-go', /\.\/no-go was not found\. Install Go/],
    ['another program', 'true', /did not name a Go toolchain/],
  ])
    it(`refuses ${what}`, async () => {
      const { exitCode, stdout, stderr } = await nlc(['overlay', '--go', go]);
      expect([exitCode, stdout]).to.deep.equal([2, '']);
      expect(stderr).to.match(message);
    });
});
