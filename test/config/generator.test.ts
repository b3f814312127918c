import { expect } from 'chai';
import { Secrets } from '../../helpers/history/secrets.js';
import { configFacts } from '../../helpers/openshift/config-facts.js';
import { contentOf } from '../../helpers/openshift/ignition.js';
import { configObject } from '../../helpers/world/baseline.js';
import { sequenceOf } from '../../suites/config/generator/sequence.js';
import { playAndShrink } from '../../suites/config/generator/shrink.js';
import { encodings, file, specOf, sshKey, unit } from '../../suites/config/parts.js';

describe('generated sequences', () => {
  it('depend on the seed alone', () => {
    expect(sequenceOf(7, 16)).to.deep.equal(sequenceOf(7, 16)).and.not.deep.equal(sequenceOf(8, 16));
  });

  it('hold every kind of part and removals, and name nothing twice in one config', () => {
    const steps = sequenceOf(1, 60);
    const kinds = new Set(steps.flatMap(({ parts }) => parts.flatMap(Object.keys)));
    expect([...kinds]).to.have.members(['subjects', 'file', 'unit', 'key', 'kernelArgument', 'image']);
    expect(steps.filter(({ parts }) => parts.length === 0)).not.to.have.length(0);
    for (const { parts } of steps)
      expect(new Set(parts.map(({ subjects }) => subjects[0])).size).to.equal(parts.length);
  });

  it('shrink to the two steps that a bug needs', async () => {
    // It goes wrong when a MachineConfig with this file is removed.
    const subject = '/etc/nlc/a';
    const attempt = async (steps) => {
      const has = ({ parts }) => parts.some(({ subjects }) => subjects.includes(subject));
      const step = steps.findIndex((one, index) => {
        const before = steps.slice(0, index).findLast(({ config }) => config === one.config);
        return one.parts.length === 0 && before && has(before);
      });
      return step < 0 ? undefined : { step, subject };
    };
    const found = (
      await Promise.all([1, 2, 3, 4, 5].map((seed) => playAndShrink(sequenceOf(seed, 16), attempt)))
    ).filter(Boolean);
    expect(found).not.to.have.length(0);
    for (const steps of found) expect(steps.map(({ parts }) => parts.length)).to.deep.equal([1, 0]);
  });

  it('are played once when nothing goes wrong', async () => {
    let attempts = 0;
    expect(await playAndShrink(sequenceOf(1, 4), async () => void attempts++)).to.equal(undefined);
    expect(attempts).to.equal(1);
  });
});

describe("a MachineConfig's facts", () => {
  it('give one digest for the same bytes in each encoding', () => {
    const bytes = Buffer.from([0, 255, 37, 43, 32, 10]);
    for (const encoding of encodings) expect(contentOf(file('a', bytes, { encoding }).file)).to.deep.equal(bytes);
  });

  it('hold no content, key or password', () => {
    const proxyFile = { ...file('p', 'HTTPS_PROXY="http://u:sesame-1@p"\n').file, path: '/etc/mco/proxy.env' };
    const spec = specOf(file('a', 'sesame-2'), unit('a.service', 'sesame-3'), sshKey('sesame-4'), {
      subjects: [],
      file: proxyFile,
    });
    const facts = configFacts(configObject('a', 'worker', spec), new Secrets());
    expect(JSON.stringify(facts)).not.to.include('sesame');
    expect(facts.proxy.httpsProxy).to.match(/^http:\/\/u:\[\w+\]@p$/);
  });

  it('survive no spec, and a file that is not the gzip it claims to be', () => {
    const broken = { path: '/a', contents: { source: 'data:,plain', compression: 'gzip' } };
    expect(configFacts({ metadata: { name: 'a' } }, new Secrets()).files).to.deep.equal({});
    expect(configFacts({ spec: specOf({ subjects: [], file: broken }) }, new Secrets()).files).to.deep.equal({
      '/a': 'undecodable',
    });
  });
});
