import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { KubeClient } from '../../helpers/kube/client.js';
import { nodes } from '../../helpers/kube/kinds.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { BackgroundRun, filesUnder, stillRunning } from '../support/background-run.js';
import { controller, folderWith, targetFile } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';
import { until } from '../support/until.js';

const { requirements } = builtInCatalogue;
const verdictLines = (output) => output.split('\n').filter((line) => /^\S drain\/\S+ {2,}\w/.test(line));

describe('a run with one pass and one failure', () => {
  const failure = 'worker-1 was uncordoned mid-drain, and acknowledged as drained with no new cordon';
  const outcomes = {
    'drain/recordons': `fail: ${failure}`,
    'drain/keeps-foreign-taints': 'pass: held for 2 foreign taints',
  };
  let run, result;

  before(async () => {
    run = new BackgroundRun(['--defect', 'cordon-once', '--seed', '41', '--only', Object.keys(outcomes).join()]);
    result = await run.ended;
  });

  it('exits with 1, reports both, and leaves nothing behind', () => {
    expect(result.exitCode, result.all).to.equal(1);
    expect(run.outcomes).to.deep.equal(outcomes);
    expect(readdirSync(run.temporary)).to.deep.equal([]);
  });

  it('tells the story of the failure in plain lines', () => {
    expect(result.stdout).not.to.include('\u001b');
    expect(result.stdout.replace(/^ +\d+\.\d\d s/gm, '  TIME').replace(/-[0-9a-f]{8,}/g, '')).to.include(
      [
        `✗ drain/recordons   ${failure}`,
        '  TIME  daemon      worker-1  state = Working, desiredDrain = drain-rendered-worker',
        '  TIME  admin       worker-1  unschedulable = false',
        '  TIME  controller  worker-1  lastAppliedDrain = drain-rendered-worker   spec.unschedulable is false',
        '  in: drain/someone-uncordons-a-node-mid-drain',
        '  again: nlc run --defect cordon-once --seed 41 --only drain/recordons',
      ].join('\n'),
    );
  });

  it('gives a command that fails again', async () => {
    const again = new BackgroundRun(/again: nlc run (.*)/.exec(result.stdout)[1].split(' '));
    expect((await again.ended).exitCode).to.equal(1);
    expect(again.outcomes).to.deep.equal({ 'drain/recordons': outcomes['drain/recordons'] });
  });

  it('gets the same verdicts and story from nlc check', async () => {
    const { exitCode, stdout } = await nlc(['check', run.out]);
    expect(exitCode).to.equal(1);
    expect(verdictLines(stdout)).to.have.length(3).and.deep.equal(verdictLines(result.stdout));
    expect(stdout).to.include(/✗ drain\/recordons {3}.*?again: .*?\n/s.exec(result.stdout)[0]);
  });

  it('has an Allure page that shows what allure-mocha wrote', () => {
    const results = filesUnder(join(run.out, 'allure-results'))
      .filter(({ path }) => path.endsWith('-result.json'))
      .map(({ text }) => JSON.parse(text));
    expect(results.map(({ name }) => name)).to.have.members(requirements.map(({ id }) => id));
    expect(Object.fromEntries(results.map(({ name, status }) => [name, status]))).to.include({
      'drain/recordons': 'failed',
      'drain/keeps-foreign-taints': 'passed',
      'drain/recovers': 'skipped',
    });
    const failed = results.find(({ status }) => status === 'failed');
    expect(failed.labels).to.deep.include({ name: 'framework', value: 'mocha' });
    expect(failed.statusDetails.message).to.include(`${failure}: expected 'fail' to equal 'pass'`);
    // The page holds its data in base64.
    const page = readFileSync(join(run.out, 'allure.html'), 'utf8');
    const shown = [...page.matchAll(/test-results\/\w+\.json["'], ?["']([\w+/=]+)/g)].map(([, data]) =>
      JSON.parse(Buffer.from(data, 'base64').toString()),
    );
    const told = ({ name, status, start }) => `${name} ${status} ${start}`;
    expect(shown.map(told)).to.have.members(results.map(told));
  });

  describe('and then --rerun-failed, with a TMPDIR that is too long for a socket,', () => {
    const parent = newFolder();
    let mended;

    before(async () => {
      const temporary = join(parent, 'long '.repeat(20));
      mkdirSync(temporary);
      mended = new BackgroundRun(['--rerun-failed', run.out], { temporary });
      const { exitCode, all } = await mended.ended;
      expect(exitCode, all).to.equal(0);
    });

    it('plays only what failed, until nothing is left to run', async () => {
      expect(mended.outcomes).to.deep.equal({ 'drain/recordons': 'pass: held for 1 outside uncordon' });
      const { exitCode, stderr } = await nlc(['run', '--rerun-failed', mended.out]);
      expect([exitCode, stderr]).to.deep.equal([
        2,
        `nlc: Nothing failed or was inconclusive in ${mended.out}, so there is nothing to run again.`,
      ]);
    });

    it('leaves no stray file', () => expect(readdirSync(parent, { recursive: true })).to.have.length(1));
  });
});

describe('a controller that only sleeps', () => {
  it('passes nothing', async () => {
    const files = { 't.yaml': targetFile('timing: { settle: 250ms, progress: 250ms }', controller('[sleep, 1000]')) };
    const run = new BackgroundRun(['--target', 't.yaml', '--only', 'drain', '--nodes', '3'], { files });
    const { exitCode, all } = await run.ended;
    expect(exitCode, all).to.be.oneOf([1, 3]);
    expect(run.outcomes).to.include.keys('drain/uncordon-ack-true', 'drain/recovers');
    for (const outcome of Object.values(run.outcomes))
      expect(outcome)
        .to.match(/^(fail|inconclusive): /)
        .and.not.match(/the (harness|checker) broke/);
  });
});

describe('a failed scenario under --keep, whose target prints its secrets', () => {
  const password = 'correct-horse-battery';
  const wrapper = '#!/bin/sh\ncp "$KUBECONFIG" "$0.kubeconfig"\ncat "$KUBECONFIG"\necho " $PASSWORD"\nexec "$@"\n';
  const target = targetFile(
    'extends: reference',
    'variables: { password: { secret: true } }',
    controller("[./wrapper, '${node}', '${main}', controller, --defect=cordon-once], env: { PASSWORD: '${password}' }"),
  );
  let run, kubeconfig, nodesSeen, processes, result;

  before(async () => {
    const args = ['--target', 't.yaml', '--set', `password=${password}`, '--only', 'drain/recordons', '--keep'];
    run = new BackgroundRun(args, { files: { 't.yaml': target, wrapper } });
    const [, path] = await run.until(() => /export KUBECONFIG=(.*)\n/.exec(run.output));
    kubeconfig = readFileSync(path, 'utf8');
    nodesSeen = (await new KubeClient(await connect(kubeconfig)).list(nodes)).items;
    processes = run.processes();
    run.pressCtrlC();
    result = await run.ended;
  });

  after(() => run.stop());

  it('goes on running, and can be looked at', () => {
    expect(nodesSeen.map(({ metadata }) => metadata.name)).to.deep.equal(['worker-1']);
    expect(processes.filter(({ command }) => command.includes('--defect=cordon-once'))).to.have.length(1);
  });

  it('ends at Ctrl-C with its verdict, and leaves nothing behind', async () => {
    expect(result.exitCode, result.all).to.equal(1);
    expect(readdirSync(run.temporary)).to.deep.equal([]);
    await until(() => stillRunning(processes).length === 0);
  });

  it('saves and prints no token and no secret', () => {
    const kubeconfigs = [kubeconfig, readFileSync(join(run.cwd, 'wrapper.kubeconfig'), 'utf8')];
    const tokens = kubeconfigs.map((text) => /"token":"(\w+)"/.exec(text)[1]);
    const saved = filesUnder(run.out);
    expect(saved.find(({ path }) => path.endsWith('controller.log')).text).to.include('"token":"[secret]"');
    for (const { path, text } of [...saved, { path: 'the output', text: result.all }])
      for (const secret of [...tokens, password]) expect(text, path).not.to.include(secret);
  });
});

describe('nlc list --json', () => {
  it('prints the whole catalogue', async () => {
    const listed = JSON.parse((await nlc(['list', '--json'])).stdout);
    expect(listed.map(({ id }) => id)).to.have.members(requirements.map(({ id }) => id));
    expect(listed).to.deep.include({
      id: 'drain/uncordon-ack-true',
      suite: 'drain',
      level: 'core',
      role: 'controller',
      promise: 'An uncordon is acknowledged only when the node is schedulable.',
    });
  });
});

describe('nlc doctor', () => {
  it('shows the programs, and that they start', async () => {
    const { exitCode, stdout } = await nlc(['doctor']);
    expect(stdout).to.match(/✓ Kubernetes v1\.\d+.* at .*kube-apiserver\n✓ The local control plane starts in/);
    expect(exitCode).to.equal(0);
  });

  it('says how what is missing will come', async () => {
    const env = { PATH: newFolder(), NLC_CACHE: newFolder(), KUBEBUILDER_ASSETS: '' };
    expect((await nlc(['doctor'], { env })).stdout).to.include(
      "etcd and kube-apiserver are not installed. The first run gets them from the Kubernetes project's envtest release. Offline, pass --assets FOLDER.",
    );
  });

  it('shows the last lines of a program that does not start', async () => {
    const assets = folderWith({
      etcd: '#!/bin/sh\n[ "$1" = --version ] && exit\necho no space left\nexit 1\n',
      'kube-apiserver': '#!/bin/sh\n[ "$1" = --version ] || exec sleep 1000\n',
    });
    const { exitCode, stdout } = await nlc(['doctor', '--assets', assets]);
    expect(stdout).to.include('The local control plane did not start: etcd exited with code 1:\n    no space left');
    expect(exitCode).to.equal(2);
  });
});
