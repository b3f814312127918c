import { expect } from 'chai';
import { deletionOrder } from '../../helpers/actors/machine-api/machine-set-controller.js';
import { applyObject } from '../../helpers/kube/apply.js';
import { namespaces, nodes } from '../../helpers/kube/kinds.js';
import { machines, machineSets } from '../../helpers/openshift/kinds.js';
import { machineNamespace } from '../../helpers/openshift/names.js';
import { Actors } from '../../helpers/world/actors.js';
import { workloadNamespace } from '../../helpers/world/baseline.js';
import { machineTemplate, TestMachineSet } from '../../helpers/world/test-machine-set.js';
import { withHarness } from '../support/cluster.js';
import { until } from '../support/until.js';

const prefix = 'machine.openshift.io/';
const keyOf = (name) => `${machineNamespace}/${name}`;
const hook = [{ name: 'wait', owner: 'test' }];

describe('the Machine API actor', () => {
  // Each entry of `steps` is `NAME: what happened`, for Machines, their Nodes and their instances.
  let harness, actors, set, steps;
  const first = 'set-a-1';

  const cloud = {
    create({ metadata }) {
      steps.push(`${metadata.name}: instance created`);
      return [];
    },
    boot: ({ metadata: { name }, spec: { providerID } }) =>
      actors.kubelet.register({ metadata: { name }, spec: { providerID } }),
    destroy: ({ metadata }) =>
      void steps.push(
        `${metadata.name}: instance destroyed, Node ${harness.recorder.get('Node', metadata.name) ? 'present' : 'absent'}`,
      ),
  };
  const machine = (name = first) => harness.recorder.objects(machines).get(keyOf(name));
  const patch = (change, name = first) => actors.admin.patch(machines, keyOf(name), change);
  const untilPhase = (phase, name = first) => until(() => machine(name)?.status?.phase === phase);
  const untilCondition = (type, status) =>
    until(() => machine().status.conditions?.some((found) => found.type === type && found.status === status));
  const untilGone = (name = first) => until(() => !machine(name));
  const createLoose = (name, { metadata, spec }) =>
    actors.admin.create(machines, { metadata: { ...metadata, name, namespace: machineNamespace }, spec });

  /** The version at which the history first shows such facts of an object. Null facts are its deletion. */
  async function when(kind, key, wanted) {
    await harness.sync();
    const matches = (facts) =>
      wanted && facts ? Object.entries(wanted).every(([name, value]) => facts[name] === value) : wanted === facts;
    const event = harness.history.events.find(
      (found) => found.type === 'object' && found.kind === kind && found.key === key && matches(found.facts),
    );
    expect(event, `${kind} ${key} ${JSON.stringify(wanted)}`).not.to.equal(undefined);
    return event.rv;
  }

  withHarness(async (started) => {
    [harness, actors, steps] = [started, new Actors(started), []];
    for (const name of [machineNamespace, workloadNamespace])
      await applyObject(actors.admin, { metadata: { name } }, namespaces);
    set = await TestMachineSet.create(actors, 'set', cloud);
  });

  it('adds the finalizer before any phase, and goes through the phases in order', async () => {
    const seen = new Set();
    harness.recorder.on(machines, ({ metadata, spec, status }) =>
      seen.add(
        [metadata.finalizers, status?.phase, spec.providerID && 'id', status?.nodeRef?.name].filter(Boolean).join(' '),
      ),
    );
    await set.scale(1);
    const finalized = ['', ' Provisioning', ' Provisioning id', ' Provisioned id', ` Running id ${first}`];
    expect([...seen]).to.deep.equal(['', ...finalized.map((rest) => `machine.machine.openshift.io${rest}`)]);
  });

  it("links the Node, and copies the spec's labels, annotations and taints", async () => {
    const taints = [{ key: 'gpu', effect: 'NoSchedule' }];
    await actors.admin.patch(machineSets, set.key, {
      spec: { template: { spec: { metadata: { labels: { zone: 'z' }, annotations: { note: 'n' } }, taints } } },
    });
    await set.scale(1);
    const { metadata, spec } = await harness.client.get(nodes, first);
    expect(machine().status.nodeRef).to.deep.equal({ kind: 'Node', name: first, uid: metadata.uid });
    expect(metadata.labels).to.include({ zone: 'z' });
    expect(metadata.annotations).to.include({ note: 'n', [`${prefix}machine`]: keyOf(first) });
    expect(spec.taints).to.deep.include(taints[0]);
  });

  it('links by address a Node that has no provider id', async () => {
    const addresses = [{ type: 'InternalIP', address: '192.0.2.1' }];
    actors.clouds.set('bare', {
      create: () => addresses,
      boot: () => actors.kubelet.register({ metadata: { name: 'by-address' }, status: { addresses } }),
    });
    await createLoose('loose', machineTemplate('bare', {}));
    await untilPhase('Running', 'loose');
    expect(machine('loose').status.nodeRef.name).to.equal('by-address');
  });

  it('holds a Machine in each phase, and lets it go on', async () => {
    const phases = ['New', 'Provisioning', 'Provisioned'];
    const holds = phases.map((phase) => set.holdIn(phase));
    await set.setReplicas(1);
    for (const [index, hold] of holds.entries()) {
      await until(() => hold.fired);
      await harness.sync();
      expect(machine().status?.phase ?? 'New').to.equal(phases[index]);
      expect(steps).to.have.length(phases[index] === 'Provisioned' ? 1 : 0);
      expect(harness.recorder.all('Node')).to.deep.equal([]);
      hold.end();
    }
    await untilPhase('Running');
  });

  it('deletes a Machine that is held before it has a Node', async () => {
    const hold = set.holdIn('Provisioned');
    await set.setReplicas(1);
    await until(() => hold.fired);
    await set.scale(0);
    expect(steps.at(-1)).to.equal(`${first}: instance destroyed, Node absent`);
  });

  it('creates the replacement while the old Machine is still Deleting, and counts only the replacement', async () => {
    await set.scale(1);
    const hold = set.holdIn('Deleting');
    await actors.admin.delete(machines, keyOf(first));
    await untilPhase('Running', 'set-a-2');
    await set.nodes[0].setReady(false);
    await until(() => harness.recorder.objects(machineSets).get(set.key).status.readyReplicas === 0);
    expect((await harness.client.get(machineSets, set.key)).status.replicas).to.equal(1);
    expect(set.machines.map(([, { phase }]) => phase)).to.deep.equal(['Deleting', 'Running']);
    hold.end();
    await untilGone();
  });

  it('lets a Failed Machine stay and count, and leaves an invalid one alone', async () => {
    const { metadata, spec } = machineTemplate('set-a', {});
    await createLoose('no-label', { metadata: {}, spec });
    await createLoose('no-provider', { metadata, spec: {} });
    actors.clouds.delete(set.name);
    await set.setReplicas(1);
    await untilPhase('Failed');
    await harness.sync();
    expect(set.machines).to.have.length(1);
    for (const name of ['no-label', 'no-provider'])
      expect([machine(name).status, machine(name).metadata.finalizers]).to.deep.equal([undefined, undefined]);
  });

  it('adopts an orphan that matches', async () => {
    await set.scale(1);
    await patch({ metadata: { annotations: { [`${prefix}delete-machine`]: 'yes' } } });
    await createLoose('orphan', machineTemplate(set.name, machine().metadata.labels));
    await untilGone();
    expect(set.machines.map(([key]) => key)).to.deep.equal([keyOf('orphan')]);
  });

  it('scales down by its delete policy, and takes its Machines with it', async () => {
    await set.scale(3);
    await actors.admin.patch(machineSets, set.key, { spec: { deletePolicy: 'Newest' } });
    expect((await set.scale(1)).map(({ name }) => name)).to.deep.equal([first]);
    await set.delete();
    await harness.sync();
    expect(harness.recorder.all('Node')).to.deep.equal([]);
  });

  it("deletes in order: phase, cordon, eviction, instance, Node, Machine, and spares a DaemonSet's pod", async () => {
    const [node] = await set.scale(1);
    const [pod, agent] = [await node.addPod(), await node.addPod('daemonset')];
    await set.scale(0);
    const versions = [
      await when('Machine', keyOf(first), { deleting: true, phase: 'Running' }),
      await when('Machine', keyOf(first), { phase: 'Deleting' }),
      await when('Node', first, { unschedulable: true }),
      await when('Pod', pod.key, null),
      await when('Node', first, null),
      await when('Machine', keyOf(first), null),
    ];
    expect(versions).to.deep.equal(versions.toSorted((a, b) => a - b));
    expect(steps.at(-1)).to.equal(`${first}: instance destroyed, Node present`);
    expect(harness.recorder.get('Pod', agent.key)).to.include({ terminating: false });
  });

  it('keeps the instance while a budget blocks the drain', async () => {
    const pod = await (await set.scale(1))[0].addPod();
    const free = await actors.workloads.protect(pod);
    await set.setReplicas(0);
    await until(() =>
      harness.history.events.some(({ subresource, status }) => subresource === 'eviction' && status === 429),
    );
    await harness.sync();
    expect(steps).to.have.length(1);
    await free();
    await untilGone();
  });

  it('waits for each kind of hook in its place', async () => {
    const [node] = await set.scale(1);
    await patch({ spec: { lifecycleHooks: { preDrain: hook, preTerminate: hook } } });
    await set.setReplicas(0);
    await untilCondition('Drainable', 'False');
    await harness.sync();
    expect(node.facts.unschedulable).to.equal(false);
    await patch({ spec: { lifecycleHooks: { preDrain: null } } });
    await untilCondition('Terminable', 'False');
    await harness.sync();
    expect(machine().status.conditions.map(({ type, status }) => `${type}=${status}`)).to.deep.equal([
      'Drainable=True',
      'Drained=True',
      'Terminable=False',
    ]);
    expect([node.facts.unschedulable, steps.length]).to.deep.equal([true, 1]);
    await patch({ spec: { lifecycleHooks: { preTerminate: null } } });
    await untilGone();
  });

  it('skips the drain and its hooks for a Machine that is excluded', async () => {
    const pod = await (await set.scale(1))[0].addPod();
    await patch({
      metadata: { annotations: { [`${prefix}exclude-node-draining`]: '' } },
      spec: { lifecycleHooks: { preDrain: hook } },
    });
    await set.scale(0);
    await harness.sync();
    expect(harness.recorder.get('Pod', pod.key)).to.include({ terminating: false });
  });
});

describe('the order in which a set gives up its Machines', () => {
  const running = (name, annotations = {}, status = {}) => ({
    metadata: { name, annotations },
    status: { nodeRef: { name }, ...status },
  });
  const members = [
    running('old', { [`${prefix}delete-machine`]: '' }),
    { metadata: { name: 'nodeless' } },
    running('new'),
  ];

  for (const [policy, order] of Object.entries({
    Random: 'nodeless old new',
    Oldest: 'old nodeless new',
    Newest: 'new nodeless old',
  })) {
    const names = (all) =>
      deletionOrder(all, policy)
        .map(({ metadata }) => metadata.name)
        .join(' ');

    it(`under ${policy} is: marked or failed, then ${order}`, () => {
      for (const marked of [
        running('marked', { [`${prefix}delete-machine`]: 'yes' }),
        running('marked', { [`${prefix}cluster-api-delete-machine`]: 'yes' }),
        running('marked', {}, { errorReason: 'InvalidConfiguration' }),
      ])
        expect(names(members.toSpliced(2, 0, marked))).to.equal(`marked ${order}`);
    });
  }
});
