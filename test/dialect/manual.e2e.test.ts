import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';

const manual = readFileSync(join(packageRoot, 'docs/dialects.md'), 'utf8');
const example = /```yaml\n(# nlc\.yaml\n.*?)```/s.exec(manual)[1];

async function judge(target, only, controller = join(packageRoot, 'test/dialect/rebooter.mjs')) {
  const cwd = newFolder();
  writeFileSync(join(cwd, 'nlc.yaml'), target);
  const flags = ['--target=nlc.yaml', `--set=controller=${controller}`, '--out=out', '--jobs=1'];
  const { exitCode, all } = await nlc(['run', ...flags, ...only.map((name) => `--only=${name}`)], { cwd });
  return { exitCode, all, report: () => readReport(join(cwd, 'out')) };
}

describe("the manual's dialect", function () {
  this.timeout(180_000);

  it('takes an operator that nlc has never seen to a pass, under the name of its dialect', async () => {
    const { exitCode, all, report } = await judge(example, ['drain/survives-restart', 'drain/paced-when-stale']);
    expect(exitCode, all).to.equal(0);
    const passed = report().requirements.filter(({ verdict }) => verdict === 'pass');
    expect(passed.map(({ id }) => id)).to.eql(['drain/survives-restart', 'drain/paced-when-stale']);
    expect(all).to.match(/drain:controller.*dialect rebooter/);
  });

  it('says which step never came, and what the Node had instead', async () => {
    const misspelt = example.replace('in-progress }', 'in-progres }').replace('progress: 5s', 'progress: 3s');
    const { exitCode, all } = await judge(misspelt, ['drain/recordons']);
    expect(exitCode, all).to.equal(3);
    expect(all).to.include(/`(worker-1 to be drained[^`]*)`/.exec(manual)[1]);
    expect(all).to.match(/the Node has .*annotation reboot\.example\.com\/in-progress/);
  });
});

describe('a controller that only drains', () => {
  it('gets a verdict with no word of that in its target file', async () => {
    const target = example.slice(0, example.indexOf('dialect:')).replace('progress: 5s', 'progress: 3s');
    const scenario = 'drain/uncordon-is-requested-while-the-watch-is-behind';
    const { all, report } = await judge(target, [scenario], join(packageRoot, 'test/dialect/drainer.mjs'));
    expect(report().requirements.find(({ id }) => id === 'drain/uncordon-ack-true').verdict, all).to.equal('pass');
  });
});
