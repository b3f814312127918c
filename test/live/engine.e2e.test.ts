// The parts of a live run, each on a bare API server.
import { expect } from 'chai';
import { verifySharedVersions } from '../../clusters/prepare.js';
import { Journal } from '../../helpers/harness/live/journal.js';
import { Recording } from '../../helpers/harness/recording.js';
import { ApiError, KubeClient } from '../../helpers/kube/client.js';
import { crds, nodes } from '../../helpers/kube/kinds.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { machineSets, pools } from '../../helpers/openshift/kinds.js';
import { annotations, nodeRoleLabel } from '../../helpers/openshift/names.js';
import { Refusals } from '../../helpers/world/live/refusals.js';
import { bootEnv } from '../support/cluster.js';
import { newFolder } from '../support/nlc.js';
import { Story } from '../support/story.js';
import { editCrd } from './playground.js';

describe('on a live cluster', () => {
  let cluster, connection, admin, recording;

  async function record(scope, through = connection) {
    const { header } = new Story();
    recording = new Recording({ connection: through, folder: newFolder(), header, scope, announce: () => undefined });
    await recording.start();
  }

  before(async function () {
    this.timeout(600_000);
    ({ cluster } = await bootEnv());
    connection = await connect(cluster.access.kubeconfig);
    admin = new KubeClient(connection);
  });
  afterEach(() => recording?.shutDown());
  after(() => cluster?.stop());

  describe('a watch that the server can no longer resume', () => {
    let count = 0;
    const create = (name) =>
      admin.create(machineSets, { metadata: { name, namespace: 'default' }, spec: { replicas: 0 } });
    const scale = (name, replicas) => admin.patch(machineSets, `default/${name}`, { spec: { replicas } });
    const remove = (name) => admin.delete(machineSets, `default/${name}`);

    /** What is recorded of changes that are made while the watch is down, and that the server's cache then forgets. */
    async function missing(change, { scope = {}, compacted = false } = {}) {
      const [kept, other] = ['kept', 'other'].map((name) => `${name}-${++count}`);
      await create(kept);
      let gate = Promise.resolve();
      const credentials = () => gate.then(() => connection.credentials());
      const keeps = { MachineSet: ({ metadata }) => !metadata.name.startsWith('other') };
      await record({ keeps, outlastsGaps: ['MachineSet'], ...scope }, { ...connection, credentials, pageSize: 2 });
      const send = recording.client.send.bind(recording.client);
      // etcd takes five minutes to forget.
      if (compacted)
        recording.client.send = (method, path, ...rest) =>
          path.includes('Exact') ? Promise.reject(new ApiError(410, 'too old')) : send(method, path, ...rest);
      await recording.sync();
      const start = recording.history.events.length;
      let open;
      gate = new Promise((resolve) => (open = resolve));
      await editCrd(admin, machineSets);
      await change(kept, other);
      await editCrd(admin, machineSets);
      open();
      await recording.sync();
      return recording.history.events.slice(start).flatMap((event) => {
        if (event.type === 'object') return [event.facts?.replicas ?? 'deleted'];
        return event.type === 'gap' ? [event.changed ? 'gap' : 'possible gap'] : (event.message ?? []);
      });
    }

    it('loses nothing: not a change that was taken back, nor a deletion, nor a namesake', async () => {
      const seen = await missing(async (name) => {
        for (const replicas of [1, 0, 2]) await scale(name, replicas);
        await remove(name);
        await create(name);
        await scale(name, 3);
        await create(`${name}-new`);
      });
      expect(seen).to.deep.equal([1, 0, 2, 'deleted', 0, 3, 0]);
    });

    it('puts a deletion at its own version', async () => {
      let last;
      expect(await missing(async (name) => ((last = await scale(name, 1)), remove(name)))).to.deep.equal([
        1,
        'deleted',
      ]);
      const deletion = recording.history.events.findLast(({ type }) => type === 'object');
      expect(deletion.rv).to.equal(Number(last.metadata.resourceVersion) + 1);
    });

    const cameAndWent = (name) => create(`${name}-brief`).then(() => remove(`${name}-brief`));

    it('has a gap when an object came and went', async () => {
      expect(await missing(cameAndWent)).to.deep.equal(['possible gap']);
    });

    it('ends the history then, unless the checkers know of gaps in that kind', async () => {
      expect(await missing(cameAndWent, { scope: { outlastsGaps: [] } })).to.deep.equal([
        'the watch on MachineSet objects missed changes',
      ]);
    });

    it('has a gap when the store has forgotten too, although the object is as it was', async () => {
      const thereAndBack = (name) => scale(name, 1).then(() => scale(name, 0));
      expect(await missing(thereAndBack, { compacted: true, scope: { steady: ['MachineSet'] } })).to.deep.equal([
        'gap',
      ]);
    });

    it('has none then for an object that is not recorded', async () => {
      expect(
        await missing((_, other) => create(other), { compacted: true, scope: { steady: ['MachineSet'] } }),
      ).to.deep.equal([]);
    });
  });

  it('a refusal fires its fault only once an API server has refused the write', async () => {
    const metadata = {
      name: 'own',
      labels: { [nodeRoleLabel('nlc-1')]: '' },
      annotations: annotations({ desiredDrain: 'drain-new' }),
    };
    await admin.create(nodes, { metadata });
    await record({ keeps: { Node: () => true } });
    const refusals = new Refusals(recording, await Journal.begin(admin, '1'), 'nlc-1');
    const { fault, untilMet, lift } = await refusals.refuse('own', 'cordon');
    const cordon = () =>
      admin.patch(nodes, 'own', { spec: { unschedulable: true } }).then(
        () => 200,
        ({ status }) => status,
      );
    await untilMet();
    expect(fault.fired).to.equal(0);
    expect(await cordon()).to.equal(403);
    await untilMet();
    expect(fault.fired).to.equal(1);
    await lift();
    expect(await cordon()).to.equal(200);
  });

  it('versions from two stores are found out by reading alone', async () => {
    const second = (await bootEnv()).cluster;
    try {
      const elsewhere = new KubeClient(await connect(second.access.kubeconfig));
      const split = new KubeClient(connection);
      const methods = new Set();
      split.send = (method, path, ...rest) =>
        (methods.add(method), path.includes(pools.plural) ? elsewhere : admin).send(method, path, ...rest);
      await verifySharedVersions(split, [nodes, crds]);
      const error = await verifySharedVersions(split, [nodes, pools]).catch((thrown) => thrown);
      expect(error.message).to.include('keeps machineconfigpools and namespaces in separate stores');
      expect([...methods]).to.deep.equal(['GET']);
    } finally {
      await second.stop();
    }
  });
});
