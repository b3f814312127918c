import { join } from 'node:path';
import { expect } from 'chai';
import { configMaps } from '../../helpers/kube/kinds.js';
import { clusterVersions, machines, machineSets, pools } from '../../helpers/openshift/kinds.js';
import { filesUnder } from '../support/background-run.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { newKeyFile, password, proxyFlags, startPlayground } from './playground.js';

const consents = ['--allow-disruption', '--allow-proxy-change', '--allow-key-rotation'];

describe('--cluster existing', function () {
  this.timeout(300_000);

  describe('against the reference', () => {
    let up;
    before(async () => (up = await startPlayground()));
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
      expect(requirements.filter(({ verdict }) => verdict === 'pass')).to.have.length.of.at.least(23);
      expect(profiles.map(({ result }) => result)).to.not.include('conformant');
      expect([...up.disturbed].filter((name) => !/^(nlc|win)-/.test(name))).to.deep.equal([]);
      expect(
        (await up.client.list(pools)).items.map(({ metadata, spec }) => [metadata.name, spec.paused]),
      ).to.deep.equal([
        ['master', false],
        ['worker', false],
      ]);
      expect((await up.client.list(machineSets)).items).to.have.length(2);
      expect(filesUnder(out).filter(({ text }) => text.includes(password))).to.deep.equal([]);
      expect((await nlc(['check', out])).exitCode).to.equal(0);
    });
  });

  const caught = [
    ['ack-failed-uncordon', 'drain/uncordon-ack-true', () => []],
    ['crash-on-deleted-node', 'scale/controller-stays-up', () => []],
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
