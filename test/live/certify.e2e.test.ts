import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ensureAssets } from '../../clusters/local/assets.js';
import { admissionBindings, admissionPolicies, configMaps, leases } from '../../helpers/kube/kinds.js';
import {
  clusterVersions,
  machineConfigs,
  machines,
  machineSets,
  pools,
  proxies,
} from '../../helpers/openshift/kinds.js';
import { configObject, fileSpec } from '../../helpers/world/baseline.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { filesUnder } from '../support/background-run.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { until } from '../support/until.js';
import { newKeyFile, password, proxyFlags, quick, started, startPlayground } from './playground.js';

const consents = ['--allow-disruption', '--allow-proxy-change', '--allow-key-rotation'];

describe('--cluster existing', function () {
  this.timeout(300_000);

  describe('against the reference', () => {
    let up;
    before(async () => (up = await startPlayground('--awkward')));
    after(() => up?.stop());

    it('says what it would do, and changes nothing, until each part has its consent', async () => {
      const windows = (await up.client.list(machines)).items
        .map(({ metadata }) => metadata.name)
        .filter((name) => name.startsWith('win'));
      const { exitCode, stdout, stderr } = await nlc(
        up.certify(...proxyFlags, '--rotate-key', newKeyFile(), '--allow-disruption'),
      );
      expect(exitCode).to.equal(2);
      expect(stderr).to.equal('nlc: Nothing was changed. To go ahead, add --allow-proxy-change --allow-key-rotation.');
      for (const text of [
        'Context ',
        'Clone the MachineSet set-a',
        'rolls kube-apiserver',
        'reboots every Windows node',
        ...windows,
      ])
        expect(stdout).to.include(text);
      const writes = up
        .audit()
        .filter(
          ({ verb, objectRef }) => !['get', 'list'].includes(verb) && objectRef.resource !== 'selfsubjectaccessreviews',
        );
      expect(writes).to.deep.equal([]);
    });

    it('refuses during an upgrade', async () => {
      const progressing = (status) =>
        up.client.patch(
          clusterVersions,
          'version',
          { status: { conditions: [{ type: 'Progressing', status }] } },
          'status',
        );
      await progressing('True');
      const { exitCode, stderr } = await nlc(up.certify('--allow-disruption'));
      await progressing('False');
      expect([exitCode, stderr]).to.deep.equal([
        2,
        'nlc: The cluster is being upgraded. Wait until it is done, or watch it with nlc observe. Nothing was changed.',
      ]);
    });

    it('refuses to rotate the key beside a bring-your-own host', async () => {
      const metadata = { name: 'windows-instances', namespace: 'openshift-windows-machine-config-operator' };
      await up.client.create(configMaps, { metadata, data: { 'own.invalid': 'username=core' } });
      const { exitCode, stderr } = await nlc(
        up.certify('--rotate-key', newKeyFile(), '--allow-disruption', '--allow-key-rotation'),
      );
      await up.client.delete(configMaps, `${metadata.namespace}/${metadata.name}`);
      expect(exitCode).to.equal(2);
      expect(stderr).to.include('the operator would be locked out of the bring-your-own hosts own.invalid');
    });

    it('refuses to rotate the key on vSphere', async () => {
      const [{ metadata }] = (await up.client.list(machines)).items.filter(({ metadata }) =>
        metadata.name.startsWith('win'),
      );
      const onPlatform = (kind) =>
        up.client.patch(machines, `${metadata.namespace}/${metadata.name}`, {
          spec: { providerSpec: { value: { kind } } },
        });
      await onPlatform('VSphereMachineProviderSpec');
      const { exitCode, stderr, writes } = await up.writesOf(() =>
        nlc(up.certify('--rotate-key', newKeyFile(), ...consents.toSpliced(1, 1))),
      );
      await onPlatform(null);
      expect([exitCode, writes]).to.deep.equal([2, []]);
      expect(stderr)
        .to.include('on VSphere a new Machine may get its key from its image')
        .and.include('--template-has-key');
    });

    it('names the permissions that an account lacks', async () => {
      const { exitCode, stderr } = await nlc([
        ...up.certify('--allow-disruption'),
        '--kubeconfig',
        up.readerKubeconfig,
      ]);
      expect(exitCode).to.equal(2);
      expect(stderr).to.match(
        /^nlc: This account may not get machineconfigs, .*create machinesets.* Use a cluster administrator's.$/,
      );
      expect(stderr).to.not.include('list nodes');
    });

    it('changes nothing where the cluster would refuse a later change, and quotes no password', async () => {
      const metadata = { name: 'managed-service' };
      const resourceRules = [
        {
          apiGroups: ['*'],
          apiVersions: ['*'],
          operations: ['CREATE', 'UPDATE'],
          resources: ['machinesets', 'proxies'],
        },
      ];
      const validations = [
        {
          expression: 'request.userInfo.username != "visitor"',
          messageExpression: '"not yours: " + object.spec.?httpProxy.orValue("")',
        },
      ];
      await up.client.create(admissionPolicies, {
        metadata,
        spec: { matchConstraints: { resourceRules }, validations },
      });
      await up.client.create(admissionBindings, {
        metadata,
        spec: { policyName: metadata.name, validationActions: ['Deny'] },
      });
      const isAllowed = () =>
        up.client
          .send('PATCH', '/apis/config.openshift.io/v1/proxies/cluster?dryRun=All', { spec: { noProxy: 'a' } })
          .catch(() => false);
      await until(async () => !(await isAllowed()));
      const { exitCode, stderr, writes } = await up.writesOf(() =>
        nlc(up.certify(...proxyFlags, ...consents.slice(0, 2))),
      );
      for (const kind of [admissionBindings, admissionPolicies]) await up.client.delete(kind, metadata.name);
      await until(isAllowed);
      expect([exitCode, writes]).to.deep.equal([2, []]);
      expect(stderr).to.match(/would not let nlc:\n {2}create a MachineSet: 422 .*not yours.*\n {2}change the proxy: /);
      expect(stderr).to.include('user:[secret]@one.invalid').and.not.include(password);
    });

    it('ends the run at the first Machine that fails', async () => {
      const { exitCode, all } = await nlc([
        ...up.certify('--allow-disruption', '--machine-set', 'no-quota'),
        '--progress',
        '1h',
      ]);
      expect(exitCode, all).to.equal(3);
      expect(all).to.match(/The run ends here. Machine nlc-\S+ has failed: the cloud has no such instances to give/);
      expect(all.match(/^\? \w+\/live-/gm)).to.have.length(1);
      expect(all).to.include('Deleted MachineSet').and.not.include('Not everything was undone');
    });

    it('ends the run when another custom pool selects one of its nodes', async () => {
      const run = started(up.certify('--allow-disruption'));
      const ours = await until(async () =>
        (await up.client.list(machines)).items.find(({ metadata }) => metadata.name.startsWith('nlc-')),
      );
      const spec = {
        paused: true,
        nodeSelector: { matchLabels: { 'kubernetes.io/hostname': ours.metadata.name } },
        machineConfigSelector: { matchLabels: { none: '' } },
      };
      await up.client.create(pools, { metadata: { name: 'edge' }, spec });
      const { exitCode, all } = await run.process;
      await up.client.delete(pools, 'edge');
      expect(exitCode, all).to.equal(3);
      expect(all).to.include(`The run ends here. pool edge also selects ${ours.metadata.name}`);
    });

    it('stops at once when another takes its Lease, and leaves the undoing to that one', async () => {
      const run = started(up.certify('--allow-disruption'));
      await until(async () =>
        (await up.client.list(machineSets)).items.some(({ metadata }) => metadata.name.startsWith('nlc-')),
      );
      await up.client.patch(leases, 'default/nlc', { spec: { holderIdentity: 'another' } });
      const { exitCode, stderr, stdout } = await run.process;
      expect([exitCode, stderr]).to.deep.equal([
        3,
        'nlc: another nlc has taken the Lease, so this one stops and leaves the undoing to it.',
      ]);
      expect(stdout).to.not.include('Deleted');
      await up.client.delete(leases, 'default/nlc');
      expect((await nlc(['restore', '--kubeconfig', up.kubeconfig, ...quick])).exitCode).to.equal(0);
    });

    it('does not blame the target for a config that comes to its pool with the proxy, and removes it', async () => {
      const out = join(newFolder(), 'out');
      const only = ['--only', 'proxy/revert-no-maintenance,proxy/revert-restores'];
      const run = started(up.certify(...proxyFlags, ...consents.slice(0, 2), ...only, '--out', out));
      await until(async () => (await up.client.get(proxies, 'cluster')).spec.httpProxy);
      const pool = (await up.client.list(pools)).items.find(({ metadata }) => metadata.name.startsWith('nlc-')).metadata
        .name;
      const name = `97-${pool}-generated-kubelet`;
      await up.client.create(machineConfigs, configObject(name, pool, fileSpec('/etc/kubelet.conf', 'other')));
      const { exitCode, all } = await run.process;
      expect(exitCode, all).to.equal(3);
      // The master pool is still a witness of the revert.
      expect(all).to.include('✓ proxy/revert-restores');
      expect(readReport(out).requirements.find(({ id }) => id === 'proxy/revert-no-maintenance').reason).to.include(
        `pool ${pool} got other MachineConfigs while it was paused`,
      );
      expect(await up.client.find(machineConfigs, name)).to.equal(undefined);
    });

    it('passes all that can be judged live, drains only its own and the Windows nodes, and cleans up', async () => {
      const out = join(newFolder(), 'out');
      const { exitCode, all } = await nlc(
        up.certify(...proxyFlags, '--rotate-key', newKeyFile(), ...consents, '--level', 'extended', '--out', out),
      );
      expect(exitCode, all).to.equal(0);
      expect(all).to.match(
        /On this live cluster (\d+) of \d+ requirements can be judged, and \1 of those passed\. These need a lab run: drain\/survives-restart, /,
      );
      const { requirements, profiles } = readReport(out);
      const judgedLive = builtInCatalogue.liveScenarios.flatMap(({ judges }) => judges.map(({ id }) => id));
      expect(requirements.flatMap(({ id, verdict }) => (verdict === 'pass' ? id : []))).to.have.members([
        ...new Set(judgedLive),
      ]);
      const reads = up
        .audit()
        .filter(({ verb, objectRef }) => verb === 'watch' && ['pods', 'secrets'].includes(objectRef.resource));
      expect(reads.filter(({ requestURI }) => !requestURI.includes('Selector='))).to.deep.equal([]);
      expect(profiles.map(({ result }) => result)).to.not.include('conformant');
      expect([...up.disturbed].filter((name) => !/^(nlc|win)-/.test(name))).to.deep.equal([]);
      expect(
        (await up.client.list(pools)).items.map(({ metadata, spec }) => [metadata.name, spec.paused]),
      ).to.deep.equal([
        ['master', false],
        ['worker', false],
      ]);
      expect((await up.client.list(machineSets)).items).to.have.length(6);
      expect(filesUnder(out).filter(({ text }) => text.includes(password))).to.deep.equal([]);
      expect((await nlc(['check', out])).exitCode).to.equal(0);
    });
  });

  it('does without admission policies, as on OpenShift 4.14, and takes expected failures and an identity', async () => {
    const { etcd, apiServer } = await ensureAssets(undefined, console.error);
    const off = ['policies', 'policybindings'].map(
      (name) => `admissionregistration.k8s.io/v1/validatingadmission${name}=false`,
    );
    const assets = folderWith({
      'kube-apiserver': `#!/bin/sh\nexec ${apiServer} "$@" --disable-admission-plugins=ValidatingAdmissionPolicy --runtime-config=${off.join()}\n`,
      'ours.yaml':
        'version: 1\nname: ours\nidentity: { project: fork }\nexpectedFailures: { scale/controller-stays-up: known }',
    });
    symlinkSync(etcd, join(assets, 'etcd'));
    const up = await startPlayground('--assets', assets, '--defect', 'crash-on-deleted-node');
    const out = join(newFolder(), 'out');
    const only = 'drain/drain-ack-true,drain/recovers,scale/controller-stays-up';
    const { exitCode, all } = await nlc(
      up.certify('--only', only, '--allow-disruption', '--target', join(assets, 'ours.yaml'), '--out', out),
    ).finally(() => up.stop());
    expect(exitCode, all).to.equal(0);
    const { target, requirements } = readReport(out);
    const resultOf = (id) => requirements.find((result) => result.id === id);
    expect(target.identity.project).to.equal('fork');
    expect(resultOf('drain/drain-ack-true').verdict).to.equal('pass');
    expect(resultOf('drain/recovers').reason).to.include('serves no ValidatingAdmissionPolicy');
    expect(resultOf('scale/controller-stays-up')).to.include({ verdict: 'fail', failedAsExpected: true });
  });

  const caught = [
    ['ack-failed-uncordon', 'drain/uncordon-ack-true', () => []],
    ['ignore-pause', 'proxy/paused-holds', () => [...proxyFlags, '--allow-proxy-change']],
    ['no-ed25519', 'windows/user-data-follows-key', () => ['--rotate-key', newKeyFile(), '--allow-key-rotation']],
  ];
  for (const [defect, id, flags] of caught) {
    it(`catches ${defect}`, async () => {
      const up = await startPlayground('--defect', defect);
      const { exitCode, all } = await nlc(up.certify('--only', id, '--allow-disruption', ...flags())).finally(() =>
        up.stop(),
      );
      expect(exitCode, all).to.equal(1);
      expect(all).to.include(`✗ ${id}`).and.not.include('Not everything was undone');
    });
  }
});
