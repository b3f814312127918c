import { isDeepStrictEqual } from 'node:util';
import { daemonSets, deployments } from '../../../helpers/kube/kinds.js';
import { clusterOperators, controllerConfigs, pools, proxies } from '../../../helpers/openshift/kinds.js';
import {
  controllerConfigName,
  controllerName,
  daemonName,
  daemonSetKey,
  deploymentKey,
  operatorName,
  operatorNamespace,
  proxyName,
} from '../../../helpers/openshift/names.js';
import type { Pool, ProxySettings } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { withConditions } from '../conditions.js';
import { has } from '../defects.js';
import { log, workQueue } from '../loop.js';
import { proxyVariables } from '../proxy-variables.js';
import { does } from '../styles.js';

async function syncControllerConfig(api: Api, proxy: ProxySettings): Promise<void> {
  await api.update(controllerConfigs, controllerConfigName, ({ spec }) => {
    if (proxyVariables(proxy).length > 0) spec.proxy = has('drop-no-proxy') ? { ...proxy, noProxy: undefined } : proxy;
    else if (spec.proxy) spec.proxy = null;
  });
}

function daemonVariables(proxy: ProxySettings): ReturnType<typeof proxyVariables> {
  if (!does('respell-variables')) return proxyVariables(proxy);
  return proxyVariables({ ...proxy, noProxy: proxy.noProxy?.split(',').reverse().join(',') }).flatMap((variable) => [
    { ...variable, name: variable.name.toLowerCase() },
    variable,
  ]);
}

async function syncDaemonSet(api: Api, proxy: ProxySettings): Promise<void> {
  const existing = await api.find(daemonSets, daemonSetKey);
  const present = existing?.spec.template.spec.containers.at(-1)?.env ?? [];
  const wanted = daemonVariables(has('omit-no-proxy') ? { ...proxy, noProxy: undefined } : proxy);
  const kept = has('never-remove-variables')
    ? present.filter(({ name }) => !wanted.some((variable) => variable.name === name))
    : [];
  const env = [
    ...kept,
    ...wanted.map(
      (variable) => (has('never-update-variables') && present.find(({ name }) => name === variable.name)) || variable,
    ),
  ];
  if (existing && isDeepStrictEqual(env, present)) return;
  const labels = { 'k8s-app': daemonName };
  const sidecars = does('sidecar-first') ? [{ name: 'sidecar', image: 'registry.invalid/sidecar' }] : [];
  const containers = [...sidecars, { name: daemonName, image: 'registry.invalid/daemon', env }];
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  await (existing
    ? api.write(daemonSets, existing, { spec })
    : api.create(daemonSets, { metadata: { name: daemonName, namespace: operatorNamespace }, spec }));
  log(`the daemons now have ${env.map(({ name, value }) => `${name}=${value}`).join(' ') || 'no proxy'}`);
}

/** It has no replicas, since the reference's controller runs outside the cluster. */
async function syncDeployment(api: Api, proxy: ProxySettings): Promise<void> {
  const existing = await api.find(deployments, deploymentKey);
  const env = proxyVariables(has('controller-without-proxy') ? {} : proxy);
  if (existing && isDeepStrictEqual(env, existing.spec.template.spec.containers[0]?.env ?? [])) return;
  const labels = { 'k8s-app': controllerName };
  const containers = [{ name: controllerName, image: 'registry.invalid/controller', env }];
  const spec = {
    replicas: 0,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
  };
  await (existing
    ? api.write(deployments, existing, { spec })
    : api.create(deployments, { metadata: { name: controllerName, namespace: operatorNamespace }, spec }));
}

const isBehind = (pool: Pool | undefined): boolean =>
  pool?.spec.configuration?.name !== pool?.status?.configuration?.name;

async function reportHealth(api: Api, stuck: boolean): Promise<void> {
  const operator =
    (await api.find(clusterOperators, operatorName)) ??
    (await api.create(clusterOperators, { metadata: { name: operatorName }, spec: {} }));
  const Degraded = stuck && !has('ignore-paused-master');
  const conditions = withConditions(operator.status?.conditions, {
    Available: !(Degraded && has('unavailable-when-degraded')),
    Degraded,
  });
  if (!isDeepStrictEqual(conditions, operator.status?.conditions))
    await api.write(clusterOperators, operator, { status: { conditions } }, 'status');
}

async function sync(api: Api): Promise<void> {
  const [proxy, master] = await Promise.all([api.find(proxies, proxyName), api.find(pools, 'master')]);
  if (!(isBehind(master) && has('wait-for-paused-master'))) {
    await syncControllerConfig(api, proxy?.status ?? {});
    await syncDaemonSet(api, proxy?.status ?? {}).catch(async (error: unknown) => {
      if (has('degrade-on-timeout')) await reportHealth(api, true);
      throw error;
    });
    await syncDeployment(api, proxy?.status ?? {});
  }
  const required = has('degrade-for-workers') ? (await api.list(pools)).items : [master];
  await reportHealth(
    api,
    required.some((pool) => isBehind(pool) && pool?.spec.paused),
  );
}

export async function runOperator(api: Api): Promise<void> {
  const wake = workQueue(() => sync(api));
  const changed = (): void => wake('cluster');
  await Promise.all([
    api.follow(proxies, changed),
    api.follow(pools, changed),
    api.follow(controllerConfigs, changed),
    api.follow(daemonSets, changed),
    api.follow(deployments, changed),
    api.follow(clusterOperators, changed),
  ]);
  changed();
}
