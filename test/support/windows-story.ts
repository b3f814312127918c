import { privateKeySecret, userDataSecret } from '../../helpers/openshift/names.js';
import { Story } from './story.js';

const keyOf = (name) => `machines/${name}`;

/** Sets of configured Windows Machines on the key `old`. Those of set `a` are `a1`, `a2`, ..., as are their Nodes. */
export class WindowsStory extends Story {
  readonly operator = this.actor('windows');
  readonly machineApi = this.actor('machine-api');

  constructor(sets: Record<string, number> = { a: 2 }) {
    super({ roles: { windows: { playedBy: 'target' } } });
    this.saveKey('old');
    this.writeUserData('old');
    for (const [set, replicas] of Object.entries(sets)) {
      this.admin.create('MachineSet', keyOf(set), { replicas });
      for (let index = 1; index <= replicas; index++) this.addConfigured(`${set}${index}`, 'old');
    }
  }

  /** With no key, the Secret is unreadable. */
  saveKey(key?) {
    this.admin.create('Secret', privateKeySecret, { digest: String(this.rv), keyHashes: key ? [key] : [] });
  }

  writeUserData(...keyHashes) {
    this.operator.create('Secret', userDataSecret, { digest: String(this.rv), keyHashes });
  }

  rotate() {
    this.saveKey('new');
    this.writeUserData('new');
  }

  addMachine(name, facts = {}) {
    this.machineApi.create('Machine', keyOf(name), { set: keyOf(name[0]), deleting: false, windows: true, ...facts });
  }

  /** Gives a Machine its Node, which is configured if it has a key. */
  addNode(name, keyHash?) {
    this.kubelet.create('Node', name, { keyHash, windowsVersion: keyHash && '1' });
    this.machineApi.update('Machine', keyOf(name), { phase: 'Running', node: name });
  }

  addConfigured(name, key = 'new', facts = {}) {
    this.addMachine(name, facts);
    this.addNode(name, key);
  }

  delete(name, by = this.operator) {
    by.update('Machine', keyOf(name), { deleting: true }, { verb: 'delete' });
  }

  takeApart(name) {
    this.machineApi.delete('Node', name);
    this.machineApi.delete('Machine', keyOf(name));
  }

  replace(name, replacement, key = 'new') {
    this.delete(name);
    this.takeApart(name);
    this.addConfigured(replacement, key);
  }

  /** The whole rotation of a set `a` of two. */
  replaceBoth() {
    this.replace('a1', 'a3');
    this.replace('a2', 'a4');
  }
}
