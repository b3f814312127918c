// Stories in a dialect, told with whole objects, which go through the dialect's own extractors.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { factsOf, kindOf } from '../../helpers/dialect/facts.js';
import { keyFor } from '../../helpers/dialect/state.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { loadTarget } from '../../targets/target.js';
import { newFolder } from './nlc.js';
import { Story } from './story.js';

const known = new Map(builtInCatalogue.requirements.map(({ id }) => [id, []]));

export function targetWith(dialect, more = {}) {
  const name = join(newFolder(), 'nlc.yaml');
  const roles = { controller: { command: ['${node}'] } };
  writeFileSync(name, stringify({ version: 1, name: 'acme', roles, dialect, ...more }));
  return loadTarget({ name, known });
}

/** A state object for each node, and a limit in a shared one. */
export const stateDialect = {
  objects: {
    state: { apiVersion: 'acme.example/v1', kind: 'State', metadata: { name: 'of-${nodeName}', namespace: 'acme' } },
    policy: { apiVersion: 'acme.example/v1', kind: 'Policy', metadata: { name: 'all' } },
  },
  request: { of: 'state', fields: { 'spec.drain': true } },
  release: { of: 'state', fields: { 'spec.drain': false } },
  admitted: { of: 'state', field: 'status.phase', is: ['Draining', 'Drained'] },
  drained: { of: 'state', field: 'status.phase', is: 'Drained' },
  restored: { of: 'state', field: 'status.phase', is: 'Idle' },
  limit: { of: 'policy', field: 'spec.max', percentages: true },
};

export class DialectStory extends Story {
  private readonly objects = new Map();

  constructor(nodes = ['a'], changes = {}) {
    super();
    const { stored } = targetWith({ ...stateDialect, ...changes }).dialect;
    Object.assign(this.header, { dialect: stored, facts: [...factsOf(stored).values()].map(({ name }) => name) });
    this.limit(1);
    for (const node of nodes) {
      this.write('daemon', 'state', node, { status: { phase: 'Idle' } });
      this.kubelet.create('Node', node);
    }
  }

  write(actor, of, node, change) {
    const [kind, key] = [kindOf(this.header.dialect, of), keyFor(this.header.dialect, of, node)];
    const [name, namespace] = key.split('/').reverse();
    const object = { metadata: { name, namespace }, ...this.objects.get(key), ...change };
    this.objects.set(key, object);
    this.actor(actor).request('Node', { verb: 'patch', resource: kind.plural, key, rv: ++this.rv });
    this.record({ type: 'facts', rv: this.rv, kind: kind.name, key, facts: kind.extract(object, undefined) });
    return this;
  }

  limit(max, actor = 'admin') {
    return this.write(actor, 'policy', '', { spec: { max } });
  }

  ask(...nodes) {
    for (const node of nodes) this.write('daemon', 'state', node, { spec: { drain: true } });
    return this;
  }

  release(node = 'a') {
    return this.write('daemon', 'state', node, { spec: { drain: false } });
  }

  says(phase, node = 'a') {
    return this.write('controller', 'state', node, { status: { phase } });
  }

  cordons(unschedulable = true, node = 'a', actor = this.controller) {
    actor.update('Node', node, { unschedulable });
    return this;
  }

  drains(node = 'a') {
    return this.ask(node).says('Draining', node).cordons(true, node).says('Drained', node);
  }

  restores(node = 'a') {
    return this.release(node).cordons(false, node).says('Idle', node);
  }
}
