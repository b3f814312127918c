import type { Facts, ProxyFacts, Snapshot } from '../history/facts.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { controllerConfigName, daemonSetKey, deploymentKey, operatorName, proxyName } from './names.js';

const variables = { httpProxy: 'HTTP_PROXY', httpsProxy: 'HTTPS_PROXY', noProxy: 'NO_PROXY' } as const;
const fields = Object.keys(variables) as (keyof ProxyFacts)[];

export const isSet = (proxy: ProxyFacts | undefined): boolean => fields.some((field) => proxy?.[field]);

/** Whether a field that one proxy has is empty in the next. */
export const losesField = (before: ProxyFacts | undefined, after: ProxyFacts | undefined): boolean =>
  fields.some((field) => before?.[field] && !after?.[field]);

export const sameProxy = (a: ProxyFacts | undefined, b: ProxyFacts | undefined): boolean =>
  fields.every((field) => (a?.[field] ?? '') === (b?.[field] ?? ''));

const onDaemonSet = (reason: string): Shortfall => ({
  kind: 'DaemonSet',
  key: daemonSetKey,
  reason: `the daemon's DaemonSet ${reason}`,
});

/** A value of the cluster's proxy that the daemons do not have. */
export function missingOnDaemons(cluster: Snapshot): Shortfall | undefined {
  const [proxy, daemons] = [cluster.get('Proxy', proxyName), cluster.get('DaemonSet', daemonSetKey)];
  if (!daemons) return onDaemonSet('does not exist');
  const field = fields.find((name) => proxy?.[name] && proxy[name] !== daemons[name]);
  return (
    field &&
    onDaemonSet(
      `has ${daemons[field] ? `${variables[field]}=${daemons[field]}` : `no ${variables[field]}`}, where the proxy has ${proxy?.[field]}`,
    )
  );
}

/** A variable that the daemons still have, although the cluster's proxy no longer does. */
export function leftOnDaemons(cluster: Snapshot): Shortfall | undefined {
  const [proxy, daemons] = [cluster.get('Proxy', proxyName), cluster.get('DaemonSet', daemonSetKey)];
  if (!daemons) return onDaemonSet('does not exist');
  const field = fields.find((name) => !proxy?.[name] && daemons[name] !== undefined);
  return field && onDaemonSet(`still has ${variables[field]}=${daemons[field]}`);
}

export function missingInControllerConfig(cluster: Snapshot): Shortfall | undefined {
  const config = cluster.get('ControllerConfig', controllerConfigName);
  const proxy = cluster.get('Proxy', proxyName);
  const field = fields.find((name) => (config?.[name] ?? '') !== (proxy?.[name] ?? ''));
  if (!field) return undefined;
  const stale = `still has the proxy ${config?.httpsProxy ?? config?.httpProxy ?? '(none)'}`;
  const differs = `has ${field} ${config?.[field] || '(none)'}, where the proxy has ${proxy?.[field] || '(none)'}`;
  return {
    kind: 'ControllerConfig',
    key: controllerConfigName,
    reason: `the ControllerConfig ${field === 'httpsProxy' ? stale : differs}`,
  };
}

/** How the variables of the controller's Deployment differ from the cluster's proxy. */
export function deploymentShortfall(cluster: Snapshot): Shortfall | undefined {
  const [proxy, controller] = [cluster.get('Proxy', proxyName), cluster.get('Deployment', deploymentKey)];
  const because = (reason: string): Shortfall => ({
    kind: 'Deployment',
    key: deploymentKey,
    reason: `the controller's Deployment ${reason}`,
  });
  if (!controller) return because('does not exist');
  const field = fields.find((name) => (proxy?.[name] || undefined) !== controller[name]);
  if (!field) return undefined;
  const has = controller[field] === undefined ? `no ${variables[field]}` : `${variables[field]}=${controller[field]}`;
  return because(`has ${has}, where the proxy has ${proxy?.[field] || 'none'}`);
}

export const healthOf = (cluster: Snapshot): Facts<'ClusterOperator'> =>
  cluster.get('ClusterOperator', operatorName) ?? {};

export function isPausedBehind(cluster: Snapshot): boolean {
  const master = cluster.get('MachineConfigPool', 'master');
  return master?.paused === true && master.target !== master.current;
}

/** How the ClusterOperator differs from what the master pool calls for. */
export function healthShortfall(cluster: Snapshot): Shortfall | undefined {
  const { Available, Degraded } = healthOf(cluster);
  const behind = isPausedBehind(cluster);
  if (Available === 'True' && Degraded === (behind ? 'True' : 'False')) return undefined;
  const reason = `the ClusterOperator has Available=${Available ?? 'unset'} and Degraded=${Degraded ?? 'unset'} while ${behind ? 'the paused master pool is behind' : 'no paused pool is behind'}`;
  return { kind: 'ClusterOperator', key: operatorName, reason };
}
