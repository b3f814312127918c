import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { nodes } from '../../helpers/kube/kinds.js';
import { machineConfigs, machineSets, pools } from '../../helpers/openshift/kinds.js';
import { configObject, fileSpec } from '../../helpers/world/baseline.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { startTunnel } from '../support/tunnel.js';
import { until } from '../support/until.js';
import { editCrd, started, startPlayground } from './playground.js';

describe('nlc observe', function () {
  this.timeout(300_000);
  let up, cluster, token;
  const context = { 'current-context': 'c', contexts: [{ name: 'c', context: { cluster: 'c', user: 'u' } }] };
  const kubeconfig = (parts) => JSON.stringify({ apiVersion: 'v1', kind: 'Config', ...parts });

  async function roll(name, maxUnavailable) {
    const before = (await up.client.patch(pools, 'master', { spec: { maxUnavailable } })).spec.configuration.name;
    await up.client.create(machineConfigs, configObject(name, 'master', fileSpec(`/etc/${name}`, name)));
    await until(async () => (await up.client.get(pools, 'master')).status.configuration.name !== before);
  }

  async function untilRolloutIsIn(out) {
    const history = join(out, 'scenarios/observe/part-1/history.jsonl');
    const { name } = (await up.client.get(pools, 'master')).spec.configuration;
    await until(() => readFileSync(history, 'utf8').includes(`"lastAppliedDrain":"uncordon-${name}"`));
  }

  before(async () => {
    up = await startPlayground('--awkward', '--pods', '501', '--defect', 'round-percentage-up');
    const { clusters, users } = JSON.parse(readFileSync(up.kubeconfig, 'utf8'));
    [cluster, token] = [clusters[0].cluster, users[0].user.token];
  });
  after(() => up?.stop());

  it('catches a defect, and never writes', async () => {
    const observer = started(['observe', '--kubeconfig', up.kubeconfig]);
    await observer.printed(/Observing/);
    await roll('half', '50%');
    await observer.printed(/✗ drain\/max-unavailable +master-\d was targeted, which put 2 nodes of pool master out/);
    observer.process.kill('SIGINT');
    expect((await observer.process).exitCode).to.equal(1);
    expect([...new Set(up.audit().map(({ verb }) => verb))]).to.have.members(['get', 'list', 'watch']);
  });

  it('misses nothing across an outage and an expired token, with an exec plugin, a proxy-url and two files', async () => {
    const tunnel = await startTunnel(new URL(cluster.server).port);
    const credential = { apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential' };
    const folder = folderWith({
      // The first token that it gives out is one that the server refuses.
      plugin: `#!/bin/sh\necho >> "$0.calls"\nt=${token}\n[ -e "$0.expire" ] && rm "$0.expire" && t=expired\necho '${JSON.stringify({ ...credential, status: { token: 'T' } }).replace('"T"', `"'$t'"`)}'\n`,
      'plugin.expire': '',
      clusters: kubeconfig({ ...context, clusters: [{ name: 'c', cluster: { ...cluster, 'proxy-url': tunnel.url } }] }),
      users: kubeconfig({
        clusters: [{ name: 'c', cluster: { server: 'https://127.0.0.1:1' } }],
        users: [{ name: 'u', user: { exec: { apiVersion: credential.apiVersion, command: './plugin' } } }],
      }),
    });
    const env = { KUBECONFIG: ['clusters', 'absent', 'users'].map((name) => join(folder, name)).join(delimiter) };
    const out = join(newFolder(), 'out');
    const observer = started(['observe', '--out', out], { env });
    await observer.printed(/Observing/);
    tunnel.cut();
    await roll('during-the-outage', 1);
    await until(() => tunnel.refused > 0);
    tunnel.open = true;
    await untilRolloutIsIn(out);
    observer.process.kill('SIGINT');
    const { exitCode, all } = await observer.process;
    tunnel.close();
    expect(exitCode, all).to.equal(0);
    expect(readReport(out).requirements.find(({ id }) => id === 'drain/drain-ack-true').reason).to.equal(
      'held for 3 acknowledged drains',
    );
    expect(readFileSync(join(folder, 'plugin.calls'), 'utf8')).to.have.length.of.at.least(2);
  });

  const verdictsIn = (out) =>
    Object.fromEntries(
      readReport(out).requirements.flatMap(({ id, verdict, reason }) => (verdict === 'skipped' ? [] : [[id, reason]])),
    );

  it('passes through an edited CRD, a restart and dead connections, as an account that may only read', async () => {
    const out = join(newFolder(), 'out');
    const observer = started(['observe', '--kubeconfig', up.readerKubeconfig, '--out', out]);
    await observer.printed(/Observing/);
    await roll('before-the-upgrade', 1);
    for (const kind of [machineSets, pools]) await editCrd(up.client, kind);
    // The restart makes the server forget the whole rollout that the dead connections have kept back.
    await up.cause('silence-connections');
    await roll('during-the-silence', 1);
    await up.cause('restart-api-server');
    await roll('after-the-restart', 1);
    // Before the end, which opens new connections anyway.
    await untilRolloutIsIn(out);
    await up.cause('silence-connections');
    observer.process.kill('SIGINT');
    const { exitCode, all } = await observer.process;
    expect(exitCode, all).to.equal(0);
    expect(readReport(out).scenarios.map(({ id }) => id)).to.deep.equal(['observe/part-1']);
    expect(verdictsIn(out)).to.deep.equal({
      'drain/uncordon-ack-true': 'held for 9 acknowledged uncordons',
      'drain/drain-ack-true': 'held for 9 acknowledged drains',
      'drain/max-unavailable': 'held for 9 targeted nodes',
    });
    const podLists = up.audit().filter(({ verb, objectRef }) => verb === 'list' && objectRef.resource === 'pods');
    expect(podLists.filter(({ requestURI }) => !/limit=|metadata.name%3D/.test(requestURI))).to.deep.equal([]);
    expect(podLists.some(({ requestURI }) => requestURI.includes('continue='))).to.equal(true);
  });

  it('passes nothing when a Node came and went unseen, and still finds what a restart would have hidden', async () => {
    const tunnel = await startTunnel(new URL(cluster.server).port);
    const clusters = [{ name: 'c', cluster: { ...cluster, 'proxy-url': tunnel.url } }];
    const file = join(
      folderWith({ config: kubeconfig({ ...context, clusters, users: [{ name: 'u', user: { token } }] }) }),
      'config',
    );
    const observeThrough = async (unseen) => {
      const out = join(newFolder(), 'out');
      const observer = started(['observe', '--kubeconfig', file, '--out', out]);
      await observer.printed(/Observing/);
      tunnel.cut();
      await unseen();
      await up.cause('restart-api-server');
      tunnel.open = true;
      return { observer, out };
    };

    const hidden = await observeThrough(() => roll('too-many-unseen', '50%'));
    await hidden.observer.printed(/✗ drain\/max-unavailable/);
    hidden.observer.process.kill('SIGINT');
    expect((await hidden.observer.process).exitCode).to.equal(1);

    const { observer, out } = await observeThrough(async () => {
      await up.client.create(nodes, { metadata: { name: 'brief' } });
      await up.client.delete(nodes, 'brief');
    });
    await observer.printed(/Observing.*part-2/);
    await roll('after-the-gap', 1);
    observer.process.kill('SIGINT');
    const { exitCode } = await observer.process;
    tunnel.close();
    expect(exitCode).to.equal(3);
    expect(Object.values(verdictsIn(out))).to.deep.equal(
      Array(3).fill('observe/part-1: the harness broke: the watch on Node objects missed changes'),
    );
  });

  it('names the contexts when the chosen one is not there, and quotes no token from a damaged file', async () => {
    const wrong = await nlc(['observe', '--kubeconfig', up.kubeconfig, '--context', 'prod']);
    expect([wrong.exitCode, wrong.stderr]).to.deep.equal([
      2,
      `nlc: Cannot use the kubeconfig ${up.kubeconfig}: there is no context prod. Name one with --context: loaded-context`,
    ]);
    const damaged = join(newFolder(), 'config');
    writeFileSync(damaged, `users:\n- user:\n    token: ${token}\n   name: [`);
    const { exitCode, all } = await nlc(['observe', '--kubeconfig', damaged]);
    expect(exitCode).to.equal(2);
    expect(all).to.include('Cannot use the kubeconfig').and.not.include(token.slice(0, 12));
  });
});
