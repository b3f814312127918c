import { join } from 'node:path';
import { expect } from 'chai';
import { assertRotatable, assertSupported, machineSetToClone } from '../../clusters/existing/preflight.js';
import { windowsAnnotation, windowsMachineLabel } from '../../helpers/openshift/names.js';
import { poolObject } from '../../helpers/world/baseline.js';
import { clonedMachineSet } from '../../helpers/world/live/own-machine-set.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { effectsOf } from '../../runner/live/consent.js';
import { liveTarget, statedTarget } from '../../runner/live/target.js';
import { folderWith } from '../support/files.js';

const prefix = 'machine.openshift.io/cluster-api-';
const role = (name) => ({ [`node-role.kubernetes.io/${name}`]: '' });
const provider = (value) => ({ providerSpec: { value: { kind: 'AWSMachineProviderConfig', ...value } } });

function set(name, spec = {}, labels = {}) {
  const matchLabels = { [`${prefix}cluster`]: 'prod', [`${prefix}machineset`]: name };
  return {
    metadata: { name, namespace: 'openshift-machine-api', labels: { [`${prefix}cluster`]: 'prod' } },
    spec: {
      selector: { matchLabels },
      template: { metadata: { labels: { ...matchLabels, ...labels } }, spec: { ...provider({}), ...spec } },
    },
    status: { readyReplicas: 1 },
  };
}

/** Each set has one running Machine, with a Node of the set's name. */
function cluster(machineSets, { pools = [], node = {} } = {}) {
  const machines = machineSets.map(({ metadata: { name }, spec: { template } }) => ({
    metadata: { name: `${name}-1`, ...template.metadata, ownerReferences: [{ kind: 'MachineSet', name }] },
    spec: structuredClone(template.spec),
    status: { phase: 'Running', nodeRef: { name } },
  }));
  return {
    machineSets,
    machines,
    windowsMachines: machines.filter(({ metadata }) => metadata.labels['machine.openshift.io/os-id']),
    ownWindowsHosts: [],
    pools: [poolObject('master'), poolObject('worker'), ...pools],
    nodes: machineSets.map(({ metadata: { name } }) => ({
      metadata: {
        name,
        labels: { ...role('worker'), ...node.labels },
        annotations: { [windowsAnnotation.version]: '1' },
      },
      status: { conditions: [{ type: 'Ready', status: 'True' }], capacity: node.capacity },
    })),
  };
}

const chosen = (survey, name?) => machineSetToClone(survey, name).metadata.name;

describe('the clone of a MachineSet', () => {
  it('takes only what a machine needs to boot', () => {
    const foreign = { 'hive.openshift.io/machine-pool': 'worker', 'app.kubernetes.io/instance': 'machines' };
    const source = set(
      'prod-worker',
      {
        ...provider({ instanceType: 'm6i.xlarge' }),
        providerID: 'aws:///i-1',
        authoritativeAPI: 'MachineAPI',
        metadata: { labels: { ...role('storage'), ...foreign }, annotations: foreign },
        taints: [{ key: 'storage', effect: 'NoExecute' }],
        lifecycleHooks: { preTerminate: [{ name: 'Backup', owner: 'someone' }] },
      },
      { ...foreign, [`${prefix}machine-role`]: 'worker' },
    );
    Object.assign(source.metadata, { annotations: foreign, finalizers: ['someone'], ownerReferences: [{}] });
    Object.assign(source.metadata.labels, foreign);
    Object.assign(source.spec.selector.matchLabels, foreign);
    Object.assign(source.spec, { deletePolicy: 'Oldest' });
    Object.assign(source.spec.template.metadata, { annotations: foreign });

    const matchLabels = { [`${prefix}cluster`]: 'prod', [`${prefix}machineset`]: 'nlc-1' };
    expect(clonedMachineSet(source, 'nlc-1')).to.deep.equal({
      metadata: { name: 'nlc-1', namespace: 'openshift-machine-api', labels: { [`${prefix}cluster`]: 'prod' } },
      spec: {
        replicas: 0,
        selector: { matchLabels },
        template: {
          metadata: { labels: { ...matchLabels, [`${prefix}machine-role`]: 'worker' } },
          spec: {
            ...provider({ instanceType: 'm6i.xlarge' }),
            metadata: { labels: role('nlc-1') },
            taints: [{ key: 'nlc.invalid/test', effect: 'NoSchedule' }],
          },
        },
      },
    });
  });
});

describe('the MachineSet to clone', () => {
  for (const [trait, spec] of [
    ['has taints', { taints: [{ key: 'own', effect: 'NoSchedule' }] }],
    ['has the label node-role.kubernetes.io/infra', { metadata: { labels: role('infra') } }],
    ['uses spot instances', provider({ spotMarketOptions: {} })],
    ['uses spot instances', provider({ spotVMOptions: {} })],
    ['uses spot instances', provider({ preemptible: true })],
    ['has GPUs', provider({ gpus: [{ count: 1 }] })],
    ['is on bare metal', provider({ kind: 'BareMetalMachineProviderSpec' })],
    ['is on bare metal', provider({ kind: undefined, hostSelector: {} })],
  ]) {
    it(`is one that ${trait} only when it is named`, () => {
      expect(chosen(cluster([set('a-worker', spec), set('b')]))).to.equal('b');
      expect(() => chosen(cluster([set('a', spec)]))).to.throw(`Name one to clone with --machine-set.\n  a ${trait}`);
      expect(chosen(cluster([set('a', spec)]), 'a')).to.equal('a');
    });
  }

  it("goes by a Node's GPUs, and then by the name", () => {
    const withGpu = cluster([set('a')], { node: { capacity: { 'nvidia.com/gpu': '1' } } });
    expect(() => chosen(withGpu)).to.throw('a has GPUs');
    expect(chosen(cluster(['a-gpu', 'a-infra', 'a-worker'].map((name) => set(name))))).to.equal('a-worker');
  });

  const zonal = { metadata: { name: 'edge' }, spec: { nodeSelector: { matchLabels: { zone: 'edge' } } } };
  const migrated = set('a');
  migrated.spec.authoritativeAPI = 'ClusterAPI';
  for (const [why, survey] of [
    ['its machines run Windows', cluster([set('a', {}, windowsMachineLabel)])],
    ['its authoritativeAPI is ClusterAPI', cluster([migrated])],
    ['its authoritativeAPI is ClusterAPI', cluster([set('a', { authoritativeAPI: 'ClusterAPI' })])],
    ['its instances are protected from deletion', cluster([set('a', provider({ deletionProtection: true }))])],
    ['its nodes belong to pool edge', cluster([set('a')], { pools: [zonal], node: { labels: { zone: 'edge' } } })],
    [
      'its nodes belong to pool edge',
      cluster([set('a', provider({ userDataSecret: { name: 'edge-user-data-managed' } }))], { pools: [zonal] }),
    ],
  ]) {
    it(`is never one of which it holds that ${why}`, () => {
      expect(() => chosen(survey)).to.throw(`a cannot be cloned: ${why}`);
      expect(() => chosen(survey, 'a')).to.throw(`--machine-set a is no set of plain Linux workers: ${why}.`);
    });
  }

  it('is suggested when its name is misspelt', () => {
    expect(() => chosen(cluster([set('a-worker')]), 'a-wroker')).to.throw('Did you mean a-worker?');
  });
});

describe('a key rotation', () => {
  const windows = (value) => cluster([set('win', provider(value), windowsMachineLabel)]);

  it('goes ahead where a new Machine gets its key from the user data', () => {
    for (const kind of ['AWSMachineProviderConfig', 'AzureMachineProviderSpec', 'GCPMachineProviderSpec'])
      expect(() => assertRotatable(windows({ kind, userDataSecret: { name: 'windows-user-data' } }))).to.not.throw();
  });

  for (const [why, value] of [
    ['on VSphere a new Machine may get its key from its image', { kind: 'VSphereMachineProviderSpec' }],
    ['on VSphere a new Machine may get its key from its image', { kind: undefined, template: 'golden' }],
    ['on Nutanix a new Machine may get its key from its image', { kind: 'NutanixMachineProviderConfig' }],
    ['a new Machine boots with the Secret own', { userDataSecret: { name: 'own' } }],
  ]) {
    it(`needs --template-has-key when ${why}`, () => {
      expect(() => assertRotatable(windows(value))).to.throw(why);
      expect(() => assertRotatable(windows(value), { templateHasKey: true })).to.not.throw();
    });
  }

  it('goes by the template too, from which the replacements come', () => {
    const survey = windows({});
    survey.machineSets[0].spec.template.spec = provider({ userDataSecret: { name: 'own' } });
    expect(() => assertRotatable(survey)).to.throw('boots with the Secret own');
  });
});

describe('a live run', () => {
  it('needs the Kubernetes of OpenShift 4.14', () => {
    expect(() => assertSupported({ kubernetesVersion: 'v1.26.15+4818370' })).to.throw('needs 1.27 (OpenShift 4.14)');
    expect(() => assertSupported({ kubernetesVersion: 'v1.27.6+f67aeb3' })).to.not.throw();
  });

  function consentText(spec) {
    const survey = cluster([set('a', spec), set('win', {}, windowsMachineLabel)], { pools: [poolObject('infra')] });
    const effects = effectsOf(builtInCatalogue.liveScenarios, {}, survey, survey.machineSets[0]);
    return effects.flatMap(({ lines }) => lines).join('\n');
  }

  it('names its costs', () => {
    const text = consentText(provider({ instanceType: 'm6i.xlarge', spotMarketOptions: {} }));
    for (const cost of [
      'of type m6i.xlarge',
      'billed',
      'spot',
      'stays paused',
      'happen to infra',
      'no copy of the old key',
    ])
      expect(text).to.include(cost);
    expect(consentText(provider({ kind: 'BareMetalMachineProviderSpec' }))).to.include('wipes their disks');
  });
});

describe('the target of a live run', () => {
  const stated = (text) =>
    statedTarget(join(folderWith({ 't.yaml': `version: 1\nname: ours\n${text}` }), 't.yaml'), builtInCatalogue);
  const clusterVersion = { status: { desired: { version: '4.20.1' } } };

  it("is OpenShift's project only where its controller has left its stamp", () => {
    expect(liveTarget({ clusterVersion }, undefined).identity).to.deep.equal({ version: '4.20.1' });
    expect(liveTarget({ commit: 'abc' }, undefined).identity).to.deep.equal({
      project: 'machine-config-operator',
      commit: 'abc',
    });
  });

  it('takes an identity and expected failures from a file', () => {
    const file = stated(
      'identity: { project: fork, commit: abcdef }\nexpectedFailures:\n  scale/done-means-idle: { reason: known, scenarios: [scale/live-machines-join] }',
    );
    expect(liveTarget({ clusterVersion, commit: 'abcdef0123' }, file)).to.deep.include({
      name: 'ours',
      identity: { project: 'fork', version: '4.20.1', commit: 'abcdef0123' },
      expectedFailures: { 'scale/done-means-idle': { reason: 'known', scenarios: ['scale/live-machines-join'] } },
    });
    expect(() => liveTarget({ commit: '0123456' }, file)).to.throw(
      'identity.commit abcdef, and the cluster runs 0123456',
    );
  });

  it('refuses a file with roles, and an unknown requirement', () => {
    expect(() => statedTarget('openshift-mco', builtInCatalogue)).to.throw('Leave --target out, or name a file');
    expect(() => stated('expectedFailures: { scale/done-means-idel: known }')).to.throw('unknown requirement');
  });
});
