import { expect } from 'chai';
import { History } from '../../helpers/history/history.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { nodes, pods } from '../../helpers/kube/kinds.js';
import { connect, kubeconfigFor } from '../../helpers/kube/kubeconfig.js';
import { Mirror } from '../../helpers/kube/mirror.js';
import { versionOf } from '../../helpers/kube/objects.js';
import { pools } from '../../helpers/openshift/kinds.js';
import { cordonOf, Faults, podListOf } from '../../helpers/world/faults.js';
import { respectsBudgets } from '../../suites/drain/requirements/respects-budgets.js';
import { callerOf, protocols } from '../support/caller.js';
import { withHarness } from '../support/cluster.js';
import { until } from '../support/until.js';

const nodeA = '/api/v1/nodes/a';
const cordon = { spec: { unschedulable: true } };
const patchOfA = { verbs: ['patch'], resource: 'nodes', key: 'a' };

describe('on a real API server', () => {
  let harness, faults, endpoint, caller;
  const label = async (step) =>
    versionOf(await harness.as('admin').patch(nodes, 'a', { metadata: { labels: { step } } }));
  const isCordoned = async () => (await harness.client.get(nodes, 'a')).spec.unschedulable === true;
  const statusOf = async (...request) => (await caller.send(...request)).status;
  const history = async () => {
    await harness.sync();
    return new History(harness.history.header, harness.history.events);
  };
  const cordonAuthors = async () =>
    (await history())
      .changesOf('Node', 'a')
      .filter(({ after }) => after.unschedulable)
      .map(({ cause }) => cause?.actor);
  const addPod = () =>
    harness.as('admin').create(pods, {
      metadata: { name: 'web', namespace: 'default' },
      spec: { nodeName: 'a', containers: [{ name: 'main', image: 'none' }] },
    });

  withHarness(async (started) => {
    harness = started;
    faults = new Faults(harness);
    endpoint = harness.apiProxy.admit({ role: 'controller' });
    caller = callerOf(endpoint);
    await harness.as('kubelet').create(nodes, { metadata: { name: 'a' } });
  });

  for (const protocol of Object.keys(protocols)) {
    describe(`the fault proxy, over ${protocol},`, () => {
      beforeEach(() => void (caller = callerOf(endpoint, protocol)));

      it('passes a write on, and names its author', async () => {
        const { status, body } = await caller.send('PATCH', nodeA, cordon);
        expect([status, body.spec]).to.deep.equal([200, cordon.spec]);
        expect(await cordonAuthors()).to.deep.equal(['controller']);
      });

      for (const [effect, code, reason] of [
        ['timeout-before-commit', 504, 'Timeout'],
        ['throttle', 429, 'TooManyRequests'],
        ['error', 500, 'InternalError'],
      ]) {
        it(`answers ${code} for ${effect}, once, and commits nothing`, async () => {
          faults.inject({ match: patchOfA, effect });
          const { status, body, headers } = await caller.send('PATCH', nodeA, cordon);
          expect(status).to.equal(code);
          expect(body).to.include({ kind: 'Status', code, reason });
          expect(headers['retry-after']).to.equal(code === 429 ? '1' : undefined);
          expect(await isCordoned()).to.equal(false);
          expect(await statusOf('PATCH', nodeA, cordon)).to.equal(200);
        });
      }

      it('answers 504 after the commit, and still names the author', async () => {
        faults.timeOut(patchOfA, { when: 'after-commit' });
        expect(await statusOf('PATCH', nodeA, cordon)).to.equal(504);
        expect(await cordonAuthors()).to.deep.equal(['controller']);
      });

      it('resets a request, and commits nothing', async () => {
        faults.reset(patchOfA);
        const error = await caller.send('PATCH', nodeA, cordon).catch((thrown) => thrown);
        expect(error.code).to.equal(protocol === 'HTTP/2' ? 'ERR_HTTP2_STREAM_ERROR' : 'ECONNRESET');
        expect(await isCordoned()).to.equal(false);
      });

      it('holds a request until it is released, and serves others meanwhile', async () => {
        const hold = faults.hold(patchOfA);
        const reply = statusOf('PATCH', nodeA, cordon);
        await until(() => hold.fired);
        expect((await caller.send('GET', nodeA)).body.spec).to.deep.equal({});
        hold.end();
        expect(await reply).to.equal(200);
        expect(await isCordoned()).to.equal(true);
      });

      it('holds a watch while reads stay live, and then delivers every event in order', async () => {
        const watch = await caller.watch('/api/v1/nodes', await label('0'));
        const hold = faults.holdWatch('nodes');
        const versions = [await label('1'), await label('2'), await label('3')];
        await until(() => hold.fired);
        expect((await caller.send('GET', nodeA)).body.metadata.labels).to.deep.equal({ step: '3' });
        expect(watch.versions).to.deep.equal([]);
        hold.deliverThrough(versions[0]);
        await until(() => watch.versions.length > 0);
        await caller.send('GET', nodeA);
        expect(watch.versions).to.deep.equal(versions.slice(0, 1));
        hold.end();
        await until(() => watch.versions.length === 3);
        expect(watch.versions).to.deep.equal(versions);
      });

      it('cuts the watches of one resource, even one that is held', async () => {
        const since = await label('0');
        const [idle, other] = [await caller.watch('/api/v1/nodes', since), await caller.watch('/api/v1/pods', since)];
        faults.cutWatch('nodes');
        expect(await idle.broken).to.be.an('error');

        const hold = faults.holdWatch('nodes');
        const held = await caller.watch('/api/v1/nodes', since);
        await label('1');
        await until(() => hold.fired);
        faults.cutWatch('nodes');
        expect(await held.broken).to.be.an('error');
        hold.end();
        const created = versionOf(await addPod());
        await until(() => other.versions.length > 0);
        expect([held.versions, other.versions]).to.deep.equal([[], [created]]);
      });

      it("refuses a caller with no credential, a wrong one, or the API server's own", async () => {
        const own = /"token":"(\w+)"/.exec(harness.env.cluster.kubeconfig)[1];
        for (const token of [undefined, 'wrong', own]) {
          const { status } = await callerOf({ ...endpoint, token }, protocol).send('PATCH', nodeA, cordon);
          expect(status).to.equal(401);
        }
        expect(await isCordoned()).to.equal(false);
      });
    });
  }

  describe('a fault rule', () => {
    it('hits from the nth match, so many times', async () => {
      faults.inject({ match: { verbs: ['get'], resource: 'nodes' }, effect: 'error', nth: 2, times: 2 });
      const statuses = [];
      for (let request = 0; request < 4; request++) statuses.push(await statusOf('GET', nodeA));
      expect(statuses).to.deep.equal([200, 500, 500, 200]);
    });

    it('lets other verbs, objects, roles and dry runs pass, and everything once it has ended', async () => {
      const outage = faults.keepFailing({ ...patchOfA, role: 'controller' });
      const daemon = callerOf(harness.apiProxy.admit({ role: 'daemon' }));
      expect(await statusOf('GET', nodeA)).to.equal(200);
      expect(await statusOf('PATCH', '/api/v1/nodes/b', cordon)).to.equal(404);
      expect(await statusOf('PATCH', `${nodeA}?dryRun=All`, cordon)).to.equal(200);
      expect((await daemon.send('PATCH', nodeA, {})).status).to.equal(200);
      expect([await statusOf('PATCH', nodeA, cordon), await statusOf('PATCH', nodeA, cordon)]).to.deep.equal([
        500, 500,
      ]);
      outage.end();
      expect(await statusOf('PATCH', nodeA, cordon)).to.equal(200);
    });

    it('tells the pod list of worker-1 from that of worker-10', async () => {
      faults.keepFailing(podListOf({ name: 'worker-1' }));
      const list = (selector) => statusOf('GET', `/api/v1/pods?fieldSelector=${encodeURIComponent(selector)}`);
      expect(await list('spec.nodeName=worker-10')).to.equal(200);
      expect(await list('spec.nodeName!=worker-1')).to.equal(200);
      expect(await list('status.phase!=Failed,spec.nodeName=worker-1')).to.equal(500);
    });

    const patchAs = (type, body, query = '') =>
      statusOf('PATCH', nodeA + query, body, { 'content-type': `application/${type}` });
    const writes = {
      'a merge patch': (spec) => patchAs('merge-patch+json', { spec }),
      'a strategic patch': (spec) => patchAs('strategic-merge-patch+json', { spec }),
      'a JSON patch': (spec) =>
        patchAs(
          'json-patch+json',
          Object.entries(spec).map(([field, value]) => ({ op: 'add', path: `/spec/${field}`, value })),
        ),
      'an apply': (spec) =>
        patchAs(
          'apply-patch+yaml',
          { apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' }, spec },
          '?fieldManager=test',
        ),
      'a PUT': async (spec) => statusOf('PUT', nodeA, { ...(await harness.client.get(nodes, 'a')), spec }),
    };
    for (const [form, write] of Object.entries(writes)) {
      it(`on a field matches ${form} by its effect, without committing it`, async () => {
        faults.timeOut(cordonOf({ name: 'a' }), { when: 'before-commit' });
        expect(await write({ unschedulable: false, taints: [{ key: 'other', effect: 'NoSchedule' }] })).to.equal(200);
        expect(await write(cordon.spec)).to.equal(504);
        expect(await isCordoned()).to.equal(false);
      });
    }

    it('on a field is not used up by the opposite change, or by a write that the server refuses', async () => {
      const stale = await harness.as('admin').patch(nodes, 'a', cordon);
      const fault = faults.timeOut(cordonOf({ name: 'a' }), { when: 'before-commit' });
      expect(await statusOf('PATCH', nodeA, { spec: { unschedulable: false } })).to.equal(200);
      expect(await statusOf('PUT', nodeA, stale)).to.equal(409);
      expect(fault.fired).to.equal(0);
    });

    it('on a field does not try a deletion out', async () => {
      faults.reset({ verbs: ['delete'], resource: 'nodes', field: 'ready' });
      expect(await statusOf('DELETE', nodeA, { gracePeriodSeconds: 0 })).to.equal(200);
    });
  });

  describe('the fault proxy', () => {
    it('tells each caller the version that it is meant to see', async () => {
      const told = callerOf(harness.apiProxy.admit({ role: 'operator', reportedVersion: 'v1.24.2' }));
      expect((await told.send('GET', '/version?timeout=32s')).body).to.include({
        major: '1',
        minor: '24',
        gitVersion: 'v1.24.2',
      });
      expect((await caller.send('GET', '/version')).body.gitVersion).to.equal(harness.env.cluster.version);
    });

    it('answers in JSON to a caller that prefers protobuf', async () => {
      const accept = 'application/vnd.kubernetes.protobuf, */*';
      expect((await caller.send('GET', nodeA, undefined, { accept })).body.kind).to.equal('Node');
    });

    it('records enough to convict a deletion with no grace period', async () => {
      await addPod();
      await caller.send('DELETE', '/api/v1/namespaces/default/pods/web', { gracePeriodSeconds: 0 });
      expect(respectsBudgets.check(await history()).reason).to.equal('pod default/web was deleted, not evicted');
    });
  });

  it('the control plane itself wants a credential', async () => {
    const direct = callerOf({ server: harness.client.connection.server.origin, ca: endpoint.ca });
    expect((await direct.send('GET', nodeA)).status).to.equal(401);
  });

  describe('an update from a cached object', () => {
    it('keeps a change that the cache has missed', async () => {
      const cached = await harness.client.get(nodes, 'a');
      await label('1');
      const updated = await harness.client.update(
        nodes,
        'a',
        (node) => (node.spec.unschedulable = true),
        undefined,
        cached,
      );
      expect([updated.metadata.labels.step, updated.spec.unschedulable]).to.deep.equal(['1', true]);
    });
  });

  describe('a Mirror whose watch is cut', () => {
    let mirror, seen;
    const labelPool = (step) => harness.client.patch(pools, 'a', { metadata: { labels: { step } } });

    /** Keeps the mirror from watching again until `meanwhile` is done. */
    async function cutOff(meanwhile) {
      const reconnection = faults.hold({ verbs: ['watch'], resource: pools.plural });
      faults.cutWatch(pools.plural);
      await until(() => reconnection.fired);
      await meanwhile();
      reconnection.end();
    }

    beforeEach(async () => {
      seen = [];
      await harness.as('admin').create(pools, { metadata: { name: 'a' }, spec: {} });
      mirror = new Mirror(new KubeClient(await connect(kubeconfigFor(endpoint))), pools, {
        changed: ({ metadata }, deleted) => seen.push(deleted ? 'deleted' : (metadata.labels?.step ?? 'listed')),
        gap: () => seen.push('gap'),
      });
      await mirror.start();
      await labelPool('1');
      await until(() => seen.includes('1'));
    });

    afterEach(() => mirror.stop());

    it('resumes with every change that it missed, each once', async () => {
      await cutOff(async () => {
        await labelPool('2');
        await labelPool('3');
        await harness.client.delete(pools, 'a');
      });
      await until(() => seen.includes('deleted'));
      expect(seen).to.deep.equal(['listed', '1', '2', '3', 'deleted']);
    });

    it('says so when the server no longer has those changes, and lists again', async () => {
      // The server's cache of a custom kind begins at its definition, well after this version.
      mirror.version = 1;
      await cutOff(async () => {
        await labelPool('2');
        await harness.client.delete(pools, 'a');
      });
      await until(() => seen.includes('deleted'));
      expect(seen).to.deep.equal(['listed', '1', 'gap', 'deleted']);
    });
  });
});
