import { Story } from './story.js';

/** A worker pool at rest, with the steps of the drain protocol. */
export class DrainStory extends Story {
  constructor(
    readonly nodes = ['a'],
    pool = {},
  ) {
    super();
    this.admin.create('MachineConfigPool', 'worker', pool);
    for (const node of nodes) this.kubelet.create('Node', node);
  }

  addPod(node, name, facts = {}) {
    this.admin.create('Pod', `apps/${name}`, { node, ...facts });
  }

  changeConfig(target = 'new') {
    this.controller.update('MachineConfigPool', 'worker', { target, Updated: 'False' });
  }

  target(node, details = {}) {
    const desiredConfig = this.facts('MachineConfigPool', 'worker').target;
    this.controller.update('Node', node, { desiredConfig }, details);
  }

  request(verb, node) {
    const desiredDrain = `${verb}-${this.facts('Node', node).desiredConfig}`;
    this.daemon.update('Node', node, { state: 'Working', desiredDrain });
  }

  cordon(node, by = this.controller, details = {}) {
    by.update('Node', node, { unschedulable: true }, details);
  }

  uncordon(node, by = this.controller, details = {}) {
    by.update('Node', node, { unschedulable: false }, details);
  }

  /** The reply to an eviction carries no version. The pod stays until the kubelet deletes it. */
  evict(name) {
    const eviction = { verb: 'create', subresource: 'eviction', status: 201, rv: undefined } as const;
    this.controller.update('Pod', `apps/${name}`, { terminating: true }, eviction);
  }

  remove(name) {
    this.evict(name);
    this.kubelet.delete('Pod', `apps/${name}`);
  }

  acknowledge(node) {
    this.controller.update('Node', node, { lastAppliedDrain: this.facts('Node', node).desiredDrain });
  }

  drain(node, ...pods) {
    this.request('drain', node);
    this.cordon(node);
    for (const pod of pods) this.remove(pod);
    this.acknowledge(node);
  }

  /** All that follows an acknowledged drain. */
  finish(node) {
    this.request('uncordon', node);
    this.uncordon(node);
    this.acknowledge(node);
    this.daemon.update('Node', node, { state: 'Done', currentConfig: this.facts('Node', node).desiredConfig });
  }

  roll(node, ...pods) {
    this.target(node);
    this.drain(node, ...pods);
    this.finish(node);
  }

  reportUpdated() {
    const { target: current } = this.facts('MachineConfigPool', 'worker');
    const status = { current, Updated: 'True', updatedMachineCount: this.nodes.length };
    this.controller.update('MachineConfigPool', 'worker', status);
  }
}
