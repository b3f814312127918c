import { expect } from 'chai';
import * as kinds from '../../helpers/kube/kinds.js';
import * as openshiftKinds from '../../helpers/openshift/kinds.js';
import { nlc } from '../support/nlc.js';
import { until } from '../support/until.js';
import { password, proxyFlags, quick, started, startPlayground } from './playground.js';

const ownProxy = { httpProxy: 'http://own.invalid:3128', noProxy: 'example.invalid' };

describe('nlc restore', function () {
  this.timeout(300_000);
  let up, original;
  const items = async (kind) => (await up.client.list(kind)).items;
  const isOurs = ({ metadata }) =>
    metadata.name.includes('nlc-') && !/^(rendered|\d\d-nlc-(master|worker))-?/.test(metadata.name);
  const exists = (kind) => async () => (await items(kind)).some(isOurs);
  const proxyIsOurs = async () =>
    (await up.client.get(openshiftKinds.proxies, 'cluster')).spec.httpProxy.includes('one.invalid');
  const restore = (timing = quick) => nlc(['restore', '--kubeconfig', up.kubeconfig, ...timing]);

  async function state() {
    const journalled = [
      openshiftKinds.pools,
      openshiftKinds.machineSets,
      openshiftKinds.machines,
      kinds.nodes,
      openshiftKinds.machineConfigs,
      kinds.pods,
      kinds.budgets,
      kinds.admissionPolicies,
      kinds.admissionBindings,
      kinds.configMaps,
      kinds.secrets,
    ];
    return {
      objects: (await Promise.all(journalled.map(items)))
        .flat()
        .filter(isOurs)
        .map(({ metadata }) => metadata.name),
      pools: (await items(openshiftKinds.pools)).map(({ metadata, spec }) => [
        metadata.name,
        spec.paused ?? false,
        spec.configuration.name,
      ]),
      proxy: (await up.client.get(openshiftKinds.proxies, 'cluster')).spec,
    };
  }

  async function runUntil(reached, id) {
    const flags = id.startsWith('proxy') ? [...proxyFlags, '--allow-proxy-change'] : [];
    const run = started(up.certify('--only', id, '--allow-disruption', ...flags));
    await until(async () => {
      if (run.process.exitCode !== null) throw new Error(`the run ended first:\n${(await run.process).all}`);
      return reached();
    });
    return run;
  }

  async function killAt(reached, id) {
    const { process } = await runUntil(reached, id);
    process.kill('SIGKILL');
    await process;
  }

  before(async () => {
    up = await startPlayground();
    const [{ spec }] = await items(openshiftKinds.pools);
    await up.client.patch(openshiftKinds.proxies, 'cluster', { spec: ownProxy });
    const isOnNewConfig = (pool) => pool.status.configuration.name === pool.spec.configuration.name;
    await until(async () =>
      (await items(openshiftKinds.pools)).every(
        (pool, index) => isOnNewConfig(pool) && (index > 0 || pool.spec.configuration.name !== spec.configuration.name),
      ),
    );
    up.disturbed.clear();
    original = await state();
  });
  after(() => up?.stop());
  afterEach(() => expect([...up.disturbed].filter((name) => !name.startsWith('nlc-'))).to.deep.equal([]));

  // The pool and the MachineSet come before each of these, and pods before a budget.
  const moments = {
    'its MachineSet': [exists(openshiftKinds.machineSets), 'scale/node-joins'],
    'an admission policy and a MachineConfig': [exists(openshiftKinds.machineConfigs), 'drain/uncordon-ack-true'],
    'pods and a budget': [exists(kinds.budgets), 'drain/respects-budgets'],
    'a pause': [async () => (await items(openshiftKinds.pools)).some(({ spec }) => spec.paused), 'proxy/reconfigures'],
    'a change of the proxy': [proxyIsOurs, 'proxy/reconfigures'],
  };
  for (const [change, [reached, id]] of Object.entries(moments)) {
    it(`undoes a run that was killed after ${change}`, async () => {
      await killAt(reached, id);
      expect(await state()).to.not.deep.equal(original);
      expect((await up.client.get(kinds.configMaps, 'default/nlc-journal')).data.journal).to.not.include(password);
      const { exitCode, all } = await restore();
      expect(exitCode, all).to.equal(0);
      expect(all).to.match(/Left behind.*rendered-nlc-/);
      expect(await state()).to.deep.equal(original);
    });
  }

  it('is refused, as is a second run, while a run is alive, and Ctrl-C undoes that run', async () => {
    const slow = started([...up.certify('--only', 'drain/respects-budgets', '--allow-disruption'), '--settle', '5m']);
    await until(exists(kinds.budgets));
    const [second, early] = await Promise.all([nlc(up.certify('--allow-disruption')), restore()]);
    slow.process.kill('SIGINT');
    // As npm passes a signal on. execa's own SIGTERM would be followed by a SIGKILL.
    process.kill(slow.process.pid, 'SIGTERM');
    expect([second.exitCode, early.exitCode, (await slow.process).exitCode]).to.deep.equal([2, 2, 3]);
    expect(second.stderr).to.include('another run is under way');
    expect(early.stderr).to.equal(
      'nlc: Another nlc holds the Lease default/nlc on this cluster. Wait until it ends, or stop it.',
    );
    expect(await state()).to.deep.equal(original);
  });

  it("leaves someone else's proxy, and with it the pools paused", async () => {
    await killAt(proxyIsOurs, 'proxy/reconfigures');
    const theirs = 'http://theirs.invalid:3128';
    await up.client.patch(openshiftKinds.proxies, 'cluster', { spec: { httpProxy: theirs } });
    const { exitCode, all } = await restore(['--settle', '700ms', '--progress', '3s']);
    expect(exitCode).to.equal(3);
    expect(all).to.include('Someone else has changed the proxy meanwhile').and.include('Pool master stays paused');
    const { proxy, pools } = await state();
    expect(proxy.httpProxy).to.equal(theirs);
    expect(pools.slice(0, 1).map(([, paused]) => paused)).to.deep.equal([true]);
  });
});
