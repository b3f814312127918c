import { isDeepStrictEqual } from 'node:util';
import { proxies } from '../openshift/kinds.js';
import type { ProxySettings } from '../openshift/objects.js';
import type { ActorContext } from './context.js';
import { reconciler } from './reconciler.js';

// The machine, service and cluster networks and the internal API host are those of the baseline.
const alwaysDirect = [
  'localhost',
  '127.0.0.1',
  '.svc',
  '.cluster.local',
  '10.0.0.0/16',
  '172.30.0.0/16',
  '10.128.0.0/14',
  'api-int.cluster.invalid',
];

/** The status that OpenShift gives a Proxy. Undefined for an invalid spec, which leaves the status as it is. */
export function proxyStatus({ httpProxy, httpsProxy, noProxy }: ProxySettings): ProxySettings | undefined {
  if (!httpProxy && !httpsProxy) return noProxy ? undefined : {};
  if ((httpProxy && !httpProxy.startsWith('http://')) || (httpsProxy && !/^https?:\/\//.test(httpsProxy)))
    return undefined;
  const own = (noProxy ?? '')
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
  const direct = noProxy === '*' ? '*' : [...new Set([...own, ...alwaysDirect])].sort().join(',');
  return { ...(httpProxy && { httpProxy }), ...(httpsProxy && { httpsProxy }), noProxy: direct };
}

export function runNetworkOperator(context: ActorContext): void {
  const client = context.as('network-operator');
  const wake = reconciler(context, async (name) => {
    const proxy = context.recorder.objects(proxies).get(name);
    const status = proxy && proxyStatus(proxy.spec);
    if (status && !isDeepStrictEqual(status, proxy.status ?? {}))
      await client.replace(proxies, name, { ...proxy, status }, 'status');
  });
  context.recorder.on(proxies, ({ metadata }) => wake(metadata.name));
}
