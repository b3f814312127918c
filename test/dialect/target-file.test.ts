import { expect } from 'chai';
import { kindOf } from '../../helpers/dialect/facts.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { runDefaults } from '../../runner/options.js';
import { planInLab } from '../../runner/plan.js';
import { loadTarget } from '../../targets/target.js';
import { stateDialect, targetWith } from '../support/dialect-story.js';

const entriesOf = (target) =>
  planInLab(builtInCatalogue, { ...runDefaults, level: 'extended' }, target, ['api-faults']).requirements;
const changed = (changes) => targetWith({ ...stateDialect, ...changes });

describe("a target file's dialect", () => {
  it('gets a definition for each custom kind, with its plural', () => {
    expect(changed({}).kinds.map(({ plural, namespaced }) => [plural, namespaced])).to.eql([
      ['states', true],
      ['policies', false],
    ]);
  });

  it('keeps only the values that its tests read, and only of its own objects', () => {
    const { extract } = kindOf(changed({}).dialect.stored, 'state');
    const state = (name) => ({
      metadata: { name, namespace: 'acme' },
      spec: { drain: true, token: 'hunter2' },
      status: { phase: 'Idle' },
    });
    expect(extract(state('of-a'))).to.eql({ 'spec.drain': 'true', 'status.phase': 'Idle' });
    expect(extract(state('other'))).to.equal(undefined);
  });

  it('skips what it has no predicate for, and says so', () => {
    const entries = entriesOf(changed({ limit: undefined, promises: ['drain/recordons'] }));
    expect(entries['drain/max-unavailable'].skipped).to.equal('the dialect acme has no limit');
    expect(entries['drain/keeps-admin-cordon'].skipped).to.equal('the dialect acme does not promise it');
    expect(entries['config/renders-sources'].skipped).to.match(/about OpenShift's protocol/);
    expect(entries['drain/recordons'].skipped).to.equal(undefined);
  });

  for (const [name, count] of [
    ['sriov-network-operator', 14],
    ['medik8s-node-maintenance', 11],
    ['flatcar-update-operator', 3],
    ['openshift-drainer', 11],
  ]) {
    it(`holds ${name} to ${count} requirements`, () => {
      const known = new Map(
        builtInCatalogue.requirements.map(({ id }) => [id, builtInCatalogue.scenarios.map((one) => one.id)]),
      );
      const target = loadTarget({ name, set: new Map([['controller', process.execPath]]), known });
      expect(Object.values(entriesOf(target)).filter(({ skipped }) => !skipped)).to.have.length(count);
    });
  }

  for (const [changes, message] of [
    [{ request: undefined }, /dialect\.request: is missing/],
    [
      { drained: { of: 'stat', field: 'status.phase' } },
      /dialect\.drained\.of: stat is not under dialect\.objects.*state/,
    ],
    [{ drained: { annotation: 'a', label: 'b' } }, /has both annotation and label/],
    [{ drained: { annotation: 'a', is: 'x', present: false } }, /has both is and present/],
    [{ drained: { is: 'Drained' } }, /says nothing to look at/],
    [{ drained: { anotation: 'a' } }, /anotation/],
    [{ drained: 'Drained' }, /expected a test such as/],
    [{ release: stateDialect.request }, /dialect\.release: undoes nothing/],
    [{ release: { delete: 'policy' } }, /has \$\{nodeName\} in its name/],
    [{ request: { create: 'state', labels: { a: 'b' } } }, /must do one thing/],
    [{ request: { of: 'state', fields: { '__proto__.polluted': true } } }, /is not a path/],
    [{ drained: undefined, limit: undefined }, /leaves nothing to judge/],
    [{ limit: { of: 'state', field: 'spec.max' } }, /an object that all nodes share/],
    [{ limit: 0 }, /dialect\.limit/],
    [{ promises: ['drain/recordon'] }, /unknown requirement.*drain\/recordons/],
    [{ drained: { annotation: 'a', is: '${nodename}' } }, /is not a variable/],
  ]) {
    it(`is refused with ${message.source}`, () => expect(() => changed(changes)).to.throw(message));
  }

  it('is refused beside a daemon', () => {
    const roles = { controller: { command: ['${node}'] }, daemon: { command: ['${node}'] } };
    expect(() => targetWith(stateDialect, { roles })).to.throw(/has only a controller/);
  });
});
