import type { ProxySettings } from '../../helpers/openshift/objects.js';

export function proxyVariables(proxy: ProxySettings | null | undefined): { name: string; value: string }[] {
  const all = { HTTP_PROXY: proxy?.httpProxy, HTTPS_PROXY: proxy?.httpsProxy, NO_PROXY: proxy?.noProxy };
  return Object.entries(all).flatMap(([name, value]) => (value ? [{ name, value }] : []));
}
