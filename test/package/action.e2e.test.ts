import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { parse } from 'yaml';
import { packageRoot } from '../../helpers/system/package.js';
import { newFolder } from '../support/nlc.js';

describe('the GitHub Action', () => {
  async function judge(inputs) {
    const cwd = newFolder();
    const env = {
      RUNNER_TEMP: cwd,
      GITHUB_OUTPUT: join(cwd, 'output'),
      GITHUB_STEP_SUMMARY: join(cwd, 'summary'),
      ...inputs,
    };
    const result = await execa(process.execPath, [join(packageRoot, 'scripts/action.js')], { cwd, env, reject: false });
    return {
      ...result,
      cwd,
      outputs: readFileSync(env.GITHUB_OUTPUT, 'utf8'),
      summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8'),
    };
  }

  it('gives a verdict, an annotation and a summary', async () => {
    const { exitCode, stdout, outputs, summary } = await judge({
      INPUT_ONLY: 'drain/recordons\n',
      INPUT_SET: 'defect=cordon-once\nstyle=poll',
      INPUT_SHARD: '',
    });
    expect(exitCode).to.equal(1);
    expect(outputs).to.match(/^verdict=fail\nreports=/);
    expect(stdout).to.include('\n::error title=drain/recordons::fail: worker-1 was uncordoned mid-drain');
    expect(summary).to.include('drain/recordons');
  });

  it('lets no input reach a shell as code', async () => {
    const { exitCode, outputs, cwd } = await judge({ INPUT_ONLY: '$(touch made); `touch made`' });
    expect([exitCode, outputs.split('\n')[0], existsSync(join(cwd, 'made'))]).to.deep.equal([
      2,
      'verdict=error',
      false,
    ]);
    const { runs } = parse(readFileSync(join(packageRoot, 'action.yml'), 'utf8'));
    expect(runs.steps.filter(({ run }) => run?.includes('${{'))).to.deep.equal([]);
  });
});
