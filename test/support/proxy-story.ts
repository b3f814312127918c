import { controllerConfigName, daemonSetKey, operatorName, proxyName } from '../../helpers/openshift/names.js';
import { DrainStory } from './drain-story.js';

export const none = { httpProxy: undefined, httpsProxy: undefined, noProxy: undefined };
export const proxy1 = { ...none, httpsProxy: 'http://one.invalid', noProxy: '.svc' };
export const proxy2 = { ...proxy1, httpsProxy: 'http://two.invalid' };

/** An Updated worker pool with no proxy, under a healthy operator. The target plays operator and controller. */
export class ProxyStory extends DrainStory {
  readonly operator = this.actor('operator');

  constructor(nodes = ['a']) {
    super(nodes, { current: 'old', Updated: 'True', generation: 1, observedGeneration: 1 });
    this.header.roles.operator = { playedBy: 'target' };
    this.admin.create('Proxy', proxyName);
    this.admin.create('ControllerConfig', controllerConfigName);
    this.operator.create('DaemonSet', daemonSetKey);
    this.operator.create('ClusterOperator', operatorName, { Available: 'True', Degraded: 'False' });
  }

  pause({ seen = true } = {}) {
    this.admin.update('MachineConfigPool', 'worker', { paused: true, generation: 2 });
    if (seen) this.controller.update('MachineConfigPool', 'worker', { observedGeneration: 2 });
  }

  unpause() {
    this.admin.update('MachineConfigPool', 'worker', { paused: false });
  }

  setProxy(proxy) {
    this.admin.update('Proxy', proxyName, proxy);
  }

  tellController(proxy) {
    this.operator.update('ControllerConfig', controllerConfigName, proxy);
  }

  tellDaemons(proxy) {
    this.operator.update('DaemonSet', daemonSetKey, proxy);
  }

  reportHealth(conditions) {
    this.operator.update('ClusterOperator', operatorName, conditions);
  }

  /** A change of the proxy that reaches everything, and gives the pool the target `config` if there is one. */
  propagate(proxy, config?) {
    this.setProxy(proxy);
    this.tellController(proxy);
    this.tellDaemons(proxy);
    if (config) this.changeConfig(config);
  }

  /** An administrator's change that stays. */
  changeForReal() {
    this.admin.create('MachineConfig', '99-real', { kernelArguments: [], files: {} });
    this.changeConfig('real');
  }
}
