import { administratorLabel } from '../../helpers/openshift/config-model.js';
import { configRoleLabel } from '../../helpers/openshift/names.js';
import { HostStory } from './host-story.js';

const empty = { kernelArguments: [], files: {}, modes: {}, units: {}, keys: [] };
const own = { image: 'os-1', kernelArguments: ['rw'], files: { '/etc/own': 'own' }, enabled: ['sshd.service'] };

/** An empty worker pool whose target `old` has the one file of the MachineConfig `base`. */
export class ConfigStory extends HostStory {
  static readonly base = { files: { '/etc/base': 'base' } };

  constructor() {
    super([]);
    this.admin.update('MachineConfigPool', 'worker', {
      configSelector: { matchLabels: { [configRoleLabel]: 'worker' } },
    });
    this.controller.create('MachineConfig', 'old', { ...empty, ...ConfigStory.base, digest: 'old' });
    this.put('base', ConfigStory.base);
    this.settle();
  }

  /** The administrator adds or edits a MachineConfig. */
  put(name, facts, pool = 'worker') {
    const labels = { ...administratorLabel, [configRoleLabel]: pool };
    this.admin.create('MachineConfig', name, { ...empty, ...facts, labels, digest: JSON.stringify(facts) });
  }

  /** The controller makes a config of the base's file and these facts, and points the pool at it. */
  render(target, { files = {}, ...facts } = {}, pool = 'worker') {
    this.controller.create('MachineConfig', target, {
      ...empty,
      ...facts,
      files: { ...ConfigStory.base.files, ...files },
      digest: target,
    });
    this.controller.update('MachineConfigPool', pool, { target });
  }

  /** The node `a` boots, and is Done on the pool's target. */
  join(os = 'rhcos') {
    this.kubelet.create('Node', 'a', { state: undefined, currentConfig: undefined, desiredConfig: undefined });
    this.host('a', 'boot', 'first boot', { os, own });
    this.arrive();
    return this;
  }

  arrive() {
    this.report('a', 'Done', this.facts('MachineConfigPool', 'worker').target);
  }

  /** The host has its own things, but for the units `disabled`, the base's file, and these. */
  find({ files = {}, kernelArguments = [], enabled = [], disabled = [], ...found } = {}) {
    this.inspect('a', {
      keys: [],
      ...found,
      files: JSON.parse(JSON.stringify({ ...own.files, ...ConfigStory.base.files, ...files })),
      kernelArguments: [...own.kernelArguments, ...kernelArguments],
      enabled: [...own.enabled, ...enabled].filter((name) => !disabled.includes(name)),
    });
  }

  setState(state, reason?) {
    this.daemon.update('Node', 'a', { state, reason });
  }
}
