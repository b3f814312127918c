import { once } from 'node:events';
import { connect as openSession } from 'node:http2';
import { expect } from 'chai';
import { Harness } from '../../helpers/harness/harness.js';
import { startWatchdog } from '../../helpers/harness/watchdog.js';
import { ignoreNotFound, KubeClient } from '../../helpers/kube/client.js';
import { configMaps } from '../../helpers/kube/kinds.js';
import { connect, kubeconfigFor } from '../../helpers/kube/kubeconfig.js';
import { Faults } from '../../helpers/world/faults.js';
import { bootEnv } from '../support/cluster.js';
import { Story } from '../support/story.js';

// Not `withHarness`, which wants each history to end well.
describe('a flood voids the scenario', () => {
  let cluster, env, harness, target;
  const trouble = () => harness.history.events.find(({ type }) => type === 'trouble')?.message;
  const remedy = 'Look for a loop in the target that floods the API';

  before(async function () {
    this.timeout(600_000);
    ({ cluster, env } = await bootEnv());
  });

  beforeEach(async () => {
    const { header } = new Story();
    header.scenario.judges = ['drain/recordons'];
    header.limits.nodes = env.nodes;
    const folder = env.scratch.folder('history');
    harness = new Harness({ ...env, folder }, await connect(cluster.access.kubeconfig), header, () => undefined);
    startWatchdog(harness);
    await harness.start();
    target = new KubeClient(await connect(kubeconfigFor(harness.apiProxy.admit({ role: 'controller' }))));
  });

  afterEach(() => harness.close());
  after(() => cluster?.stop());

  it('of reads, by the size of the history', async () => {
    const path = `/api/v1/nodes/absent?fieldSelector=metadata.name=${'a'.repeat(15_000)}`;
    while (!trouble()) await target.send('GET', path).catch((error) => trouble() ?? ignoreNotFound(error));
    expect(trouble()).to.equal(`the history passed its limit of 8 MiB. ${remedy}`);
  });

  for (const [where, scenario] of [
    ['a run', {}],
    ['a trial', { judges: [], watches: ['drain/recovers'] }],
  ]) {
    it(`of small writes to a large object, by what etcd must keep, in ${where}`, async () => {
      Object.assign(harness.history.header.scenario, scenario);
      harness.requests.storedBytes = 62 * 1024 * 1024;
      const metadata = { name: where.replace('a ', 'large-'), namespace: 'default' };
      await target.create(configMaps, { metadata, data: { filler: 'x'.repeat(900_000) } });
      await target.patch(configMaps, `default/${metadata.name}`, { data: { step: '1' } });
      expect(trouble()).to.equal(undefined);
      await target.patch(configMaps, `default/${metadata.name}`, { data: { step: '2' } });
      expect(trouble()).to.equal(`the controller wrote more than 64 MiB of objects, which is the limit. ${remedy}`);
    });
  }

  it('of watches, by how many are open', async () => {
    // Held, they cost the API server nothing.
    new Faults(harness).inject({
      match: { verbs: ['watch'], resource: 'nodes' },
      effect: 'hold',
      times: 'until-ended',
    });
    const { server, ca, token } = harness.apiProxy.admit({ role: 'controller' });
    const session = openSession(server, { ca }).on('error', () => undefined);
    for (let count = 0; count < 1003; count++)
      session
        .request({ ':path': '/api/v1/nodes?watch=true', authorization: `Bearer ${token}` })
        .on('error', () => undefined);
    await once(harness.stopped, 'abort');
    session.destroy();
    expect(trouble()).to.equal(
      `the controller had more than 1002 requests and watches open at once, which is the limit. ${remedy}`,
    );
  });

  it('of anything that the harness must hold, by its memory', async () => {
    const held = Buffer.alloc(513 * 1024 * 1024);
    await once(harness.stopped, 'abort');
    expect(trouble(), `with ${held.length} bytes`).to.equal(
      `the harness's memory passed its limit of 512 MiB. ${remedy}`,
    );
  });
});
