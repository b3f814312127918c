import { DrainStory } from './drain-story.js';

/** A worker pool whose nodes have hosts, with the target as their daemon and their controller. */
export class HostStory extends DrainStory {
  constructor(nodes = ['a']) {
    super(nodes, { current: 'old', Updated: 'True' });
    this.header.roles.daemon = { playedBy: 'target' };
  }

  /** Something that happens on a host at this moment. */
  host(node, what, detail, more = {}) {
    this.record({ type: 'host', node, what, detail, rv: this.rv, ...more });
  }

  /** A new machine, whose daemon has said nothing yet. */
  boot(node, os = 'rhcos') {
    this.nodes.push(node);
    this.kubelet.create('Node', node, { state: undefined, currentConfig: undefined, desiredConfig: undefined });
    this.host(node, 'boot', `first boot as ${os}`, { os });
  }

  report(node, state, config = 'old') {
    this.daemon.update('Node', node, { state, currentConfig: config, desiredConfig: config });
  }

  run(node, command, effect = 'change') {
    this.host(node, 'command', command, { effect });
  }

  reboot(node) {
    this.run(node, 'systemctl reboot', 'reboot');
  }

  /** A scan finds a file changed since the scan at version `since`. */
  findChanged(node, path, since = this.rv) {
    this.host(node, 'files', path, { effect: 'change', since });
  }

  logIn(node) {
    this.host(node, 'login', 'someone logged in', { rv: undefined });
  }

  inspect(node, found = {}) {
    this.host(node, 'inspection', 'inspected', { found: { image: 'os-1', kernelArguments: [], files: {}, ...found } });
  }

  crash(node) {
    this.process('daemon', 'exited', { node, detail: 'code 2' });
  }
}
