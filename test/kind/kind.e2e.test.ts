import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { nodes } from '../../helpers/kube/kinds.js';
import { findProgram } from '../../helpers/system/programs.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { realNode, startStandInEngine } from './stand-in-engine.js';

// NLC_KIND_ONLY=drain,scale,proxy,windows runs the whole suite.
const sample =
  process.env.NLC_KIND_ONLY ?? 'drain/respects-budgets,scale/node-joins,proxy/reconfigures,windows/rotation-completes';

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

    it('passes beside all default controllers, leaves the real node alone, and deletes the cluster', async () => {
      const { exitCode, all, out, home } = await run([
        '--only',
        sample,
        '--level',
        'extended',
        '--kind-image',
        'kindest/node:chosen',
      ]);
      expect(exitCode, all).to.equal(0);
      const { requirements, scenarios } = readReport(out);
      expect(requirements.filter(({ verdict }) => verdict === 'pass')).to.have.length.of.at.least(4);
      expect(scenarios.map(({ cluster }) => cluster.kind)).to.satisfy((kinds) =>
        kinds.every((kind) => kind === 'kind'),
      );
      expect(engine.read('calls')).to.include('kindest/node:chosen');
      expect(engine.read('inputs')).to.include('10.128.0.0/11');
      expect(engine.read('container')).to.equal('');
      expect(home).to.not.include('.kube');
      expect(existsSync(join(out, 'kind-logs'))).to.equal(false);

      const { items } = await engine.client.list(nodes);
      expect(items.map(({ metadata }) => metadata.name)).to.deep.equal([realNode]);
      expect(items[0].metadata.managedFields.map(({ manager }) => manager).join()).to.not.include('reference');
      expect(items[0].spec.unschedulable).to.equal(undefined);
    });

    it('exports logs on a failure, with Podman too', async () => {
      const failing = ['--only', 'drain/recordons', '--defect', 'cordon-once'];
      const { exitCode, all, out } = await run(failing, { KIND_EXPERIMENTAL_PROVIDER: 'podman' });
      expect(exitCode, all).to.equal(1);
      expect(readdirSync(join(out, 'kind-logs'))).to.include('podman-info.txt');
      expect(engine.read('container')).to.equal('');
    });

    it('keeps a cluster with --keep, and never deletes one that it reuses', async () => {
      const args = ['--only', 'windows/user-data-follows-key', '--kind-name', 'mine'];
      expect((await run([...args, '--keep'])).all).to.include(
        'It will be kept. Delete it with: kind delete cluster --name mine',
      );
      const { exitCode, all } = await run(args);
      expect(exitCode, all).to.equal(0);
      expect(all).to.not.include('Creating');
      expect(engine.read('container')).to.equal('mine-control-plane');
    });
  });
});
