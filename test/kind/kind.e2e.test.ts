import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { findProgram } from '../../helpers/system/programs.js';
import { folderWith } from '../support/files.js';
import { referenceImage } from '../support/image.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { needSandbox } from '../support/sandbox.js';
import { startStandInEngine } from './stand-in-engine.js';
import { realNode } from './stand-in-node.js';

// NLC_KIND_ONLY=drain,scale,proxy,windows runs the whole suite.
const sample =
  process.env.NLC_KIND_ONLY ?? 'drain/respects-budgets,scale/node-joins,proxy/reconfigures,windows/rotation-completes';

const operator = ['${node}', join(packageRoot, 'test/kind/waiting-operator.mjs'), 'operator'];
const waitingTarget = { version: 1, extends: 'reference', roles: { operator: { command: operator, replicas: 1 } } };
const waiting = join(folderWith({ 'waiting.json': JSON.stringify(waitingTarget) }), 'waiting.json');

describe('--cluster kind', () => {
  it('exits 2 and suggests the local cluster when no engine answers', async () => {
    const engines = folderWith({ docker: '#!/bin/sh\nexit 1\n' });
    const { exitCode, stderr } = await nlc(['run', '--cluster', 'kind'], { env: { PATH: engines } });
    expect(exitCode).to.equal(2);
    expect(stderr).to.equal(
      'nlc: kind needs a running container engine, and "docker info" and "podman info" failed. Start one, or use --cluster local, which needs no containers.',
    );
  });

  describe('with the real kind over a stand-in engine', function () {
    this.timeout(900_000);
    let engine;
    const run = async (args, env = {}) => {
      const [cwd, HOME] = [newFolder(), newFolder()];
      const result = await nlc(['run', '--cluster', 'kind', '--out', 'out', ...args], {
        cwd,
        env: { ...engine.env, HOME, ...env },
      });
      return { ...result, out: join(cwd, 'out'), home: readdirSync(HOME) };
    };

    before(async function () {
      engine = findProgram('kind') && (await startStandInEngine());
      if (engine) return;
      if (process.env.CI) throw new Error('CI needs kind on PATH, and kube-controller-manager beside kube-apiserver');
      console.log('    skipped: it needs kind on PATH, and the control plane from conda-forge');
      this.skip();
    });
    after(() => engine?.stop());

    it('passes in two clusters, leaves their real nodes alone, and deletes them', async () => {
      const { exitCode, all, out, home } = await run([
        ...['--only', sample, '--level', 'extended', '--jobs', '2'],
        ...['--kind-image', 'kindest/node:chosen', '--target', waiting],
      ]);
      expect(exitCode, all).to.equal(0);
      const { requirements, scenarios } = readReport(out);
      expect(requirements.filter(({ verdict }) => verdict === 'pass')).to.have.length.of.at.least(4);
      expect([...new Set(scenarios.map(({ cluster }) => cluster.kind))]).to.deep.equal(['kind']);
      expect(engine.calls()).to.include('kindest/node:chosen');
      expect(engine.containers()).to.deep.equal([]);
      expect(home).to.not.include('.kube');
      expect(existsSync(join(out, 'kind-logs'))).to.equal(false);

      const { path } = scenarios.find(({ id }) => id.startsWith('proxy/'));
      expect(readFileSync(join(out, path, 'operator.log'), 'utf8')).to.include('nlc lets no pod run on a real node');
      expect(engine.remains).to.have.length(2);
      for (const { nodes, pods } of engine.remains) {
        expect(nodes.map(({ metadata }) => metadata.name)).to.deep.equal([realNode]);
        expect(nodes[0].metadata.managedFields.map(({ manager }) => manager).join()).to.not.include('reference');
        expect(nodes[0].spec.unschedulable).to.equal(undefined);
        expect(nodes[0].spec.podCIDR).to.match(/^10\.128\./);
        expect(pods.filter(({ spec }) => spec.nodeName === realNode)).to.deep.equal([]);
      }
    });

    it('exports logs on a failure, with Podman too', async () => {
      const failing = ['--only', 'drain/recordons', '--defect', 'cordon-once'];
      const { exitCode, all, out } = await run(failing, { KIND_EXPERIMENTAL_PROVIDER: 'podman' });
      expect(exitCode, all).to.equal(1);
      expect(readdirSync(join(out, 'kind-logs'))).to.include('podman-info.txt');
      expect(engine.containers()).to.deep.equal([]);
    });

    it('keeps a cluster with --keep, and never deletes one that it reuses', async () => {
      const args = ['--only', 'windows/user-data-follows-key', '--kind-name', 'mine'];
      expect((await run([...args, '--keep'])).all).to.include(
        'It will be kept. Delete it with: kind delete cluster --name mine',
      );
      const { exitCode, all } = await run(args);
      expect(exitCode, all).to.equal(0);
      expect(all).to.not.include('Creating');
      expect(engine.containers()).to.deep.equal(['mine-control-plane']);
    });

    describe('in that cluster', () => {
      needSandbox();

      it('runs an image as its account, and leads a webhook to it', async () => {
        const target = [
          '--target',
          join(packageRoot, 'test/shipped/webhook-target.yaml'),
          '--set',
          `image=${referenceImage().folder}`,
        ];
        const { exitCode, all, out } = await run([...target, '--only', 'drain/recordons', '--kind-name', 'mine']);
        expect(exitCode, all).to.equal(0);
        expect(readFileSync(join(out, readReport(out).scenarios[0].path, 'controller.log'), 'utf8')).to.include(
          '/validate-pool was asked about worker by system:serviceaccount:reference:controller',
        );
      });
    });
  });
});
