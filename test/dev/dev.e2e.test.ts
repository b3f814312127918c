import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { folderWith, targetFile } from '../support/files.js';
import { nlc, readReport } from '../support/nlc.js';
import { until } from '../support/until.js';

const reference = join(packageRoot, 'dist/targets/reference/main.js');
const idle = 'Waiting for a change';

class Session {
  readonly cwd: string;
  readonly process;
  private output = '';
  private errors = '';

  constructor(args: string[], files: Record<string, string>) {
    this.cwd = folderWith(files);
    this.process = nlc(['dev', '--target', 'nlc.yaml', ...args], { cwd: this.cwd });
    this.process.all.on('data', (chunk) => (this.output += chunk));
    this.process.stderr.on('data', (chunk) => (this.errors += chunk));
  }

  get report() {
    return readReport(join(this.cwd, 'results/dev'));
  }

  /** What it has printed since the last call, up to this text. */
  async upTo(text: string) {
    await until(() => {
      if (!this.output.includes(text) && this.process.exitCode !== null) throw new Error(`it ended:\n${this.output}`);
      return this.output.includes(text);
    });
    const end = this.output.indexOf(text) + text.length;
    const part = this.output.slice(0, end);
    this.output = this.output.slice(end);
    return part;
  }

  /** Its first error. That comes through a pipe of its own, and so may arrive after lines that were printed later. */
  firstError() {
    return until(() => /^nlc: .*\n/m.exec(this.errors)?.[0]);
  }

  /** As an editor does. */
  save(name: string, text: string) {
    writeFileSync(join(this.cwd, 'saving'), text);
    renameSync(join(this.cwd, 'saving'), join(this.cwd, name));
  }

  async end() {
    this.process.kill('SIGINT');
    return (await this.process).exitCode;
  }
}

describe('nlc dev', () => {
  const scenario = 'drain/someone-uncordons-a-node-mid-drain';
  const file = targetFile(
    'timing: { settle: 500ms, progress: 5s }',
    "roles: { controller: { command: ['${node}', ./controller.mjs, controller] } }",
  );
  const correct = `await import(${JSON.stringify(reference)});`;
  const misdirected = `
    import { KubeClient } from ${JSON.stringify(join(packageRoot, 'dist/helpers/kube/client.js'))};
    const { send } = KubeClient.prototype;
    KubeClient.prototype.send = function (method, path, ...rest) {
      return send.call(this, method, path.replace(/eviction$/, 'evict'), ...rest);
    };
    ${correct}`;
  let session: Session;

  before(() => {
    session = new Session(['--only', scenario, '--logs'], { 'nlc.yaml': file, 'controller.mjs': misdirected });
  });
  after(() => session.end());

  it('tells a controller that evicts at a wrong path of its 404s, beside its log', async () => {
    const printed = await session.upTo(idle);
    expect(printed).to.match(
      /\n {2}refused: 404, \d+ times, to the controller: POST \/api\/v1\/namespaces\/\S+\/evict \(/,
    );
    expect(printed).to.include('remedy: An eviction is a POST to /api/v1/namespaces/NAMESPACE/pods/NAME/eviction.');
    expect(printed).to.include(`  log: results/dev/scenarios/${scenario}/controller.log\n    | `);
    expect(printed).to.match(
      /controller +\| \S+ the controller has started\n(.*\n)* +\d+\.\d\d s {2}controller +worker-1 {2}unschedulable = true/,
    );
    expect(session.report.exitCode).not.to.equal(0);
  });

  it('plays again when the script changes, and digests the new one', async () => {
    const { target, runs } = session.report;
    session.save('controller.mjs', correct);
    expect(await session.upTo(idle))
      .to.include('controller.mjs changed')
      .and.include('✓ drain/recordons');
    expect(session.report.target.digests['controller:controller.mjs']).not.to.equal(
      target.digests['controller:controller.mjs'],
    );
    expect(session.report.runs[0].seed).to.equal(runs[0].seed);
  });

  it('outlives a target file that is broken, and a round that a change overtakes', async () => {
    session.save('nlc.yaml', file.replace('roles', 'rols'));
    await session.upTo(idle);
    expect(await session.firstError()).to.match(/nlc: nlc\.yaml:\d+/);
    session.save('nlc.yaml', file);
    await session.upTo('the controller has started');
    session.save('nlc.yaml', file.replace('mine', 'renamed'));
    await session.upTo('Judging renamed');
    expect(await session.upTo(idle)).to.include('✓ drain/recordons');
    expect(await session.end()).to.equal(0);
  });
});

describe('nlc dev --manual', () => {
  const progressMs = 1000;
  const file = targetFile('extends: reference', `timing: { settle: 500ms, progress: ${progressMs}ms }`);
  let session: Session | undefined;
  let controller;

  after(() => Promise.all([controller?.kill('SIGKILL'), session?.end()]));

  it('waits for a role that is stopped for longer than timing.progress, with one kubeconfig for every scenario', async () => {
    session = new Session(['--only', 'drain/the-controller-is-killed-mid-drain', '--manual', 'controller'], {
      'nlc.yaml': file,
    });
    const path = join(session.cwd, 'results/dev/controller.kubeconfig');
    const history = join(session.cwd, 'results/dev/scenarios/drain/the-controller-is-killed-mid-drain/history.jsonl');
    const start = () =>
      (controller = execa(process.execPath, [reference, 'controller'], { env: { KUBECONFIG: path }, reject: false }));
    const killAndStart = async () => {
      await session.upTo('Kill yours, then press Enter.');
      controller.kill('SIGKILL');
      await controller;
      session.process.stdin.write('\n');
      await session.upTo(`env KUBECONFIG=${path} `);
      start();
    };

    await session.upTo(`env KUBECONFIG=${path} `);
    const kubeconfig = readFileSync(path, 'utf8');
    start();
    await until(() => readFileSync(history, 'utf8').includes('"actor":"controller"'));
    controller.kill('SIGSTOP');
    await sleep(2.5 * progressMs);
    controller.kill('SIGCONT');
    await killAndStart();
    expect(await session.upTo(idle))
      .to.include('✓ drain/survives-restart')
      .and.include('makes no profile conformant');

    // The process that is running serves the next round too.
    session.process.stdin.write('\n');
    await killAndStart();
    expect(await session.upTo(idle)).to.include('✓ drain/survives-restart');
    expect(readFileSync(path, 'utf8')).to.equal(kubeconfig);
    expect([await session.end(), existsSync(path)]).to.deep.equal([0, false]);
  });

  it("refuses a daemon, and leaves a file of the user's alone", async () => {
    const daemon = await nlc(['dev', '--manual', 'daemon']);
    expect([daemon.exitCode, daemon.stderr.includes('Give --no-deadlines')]).to.deep.equal([2, true]);
    const cwd = folderWith({ 'controller.kubeconfig': 'mine' });
    const { exitCode, stderr } = await nlc(['dev', '--manual', 'controller', '--out', '.'], { cwd });
    expect([exitCode, readFileSync(join(cwd, 'controller.kubeconfig'), 'utf8')]).to.deep.equal([2, 'mine']);
    expect(stderr).to.include('is in the way, and nlc did not write it');
  });
});
