// HTTPS_PROXY and its kin, as Go reads them. The libraries for Node know no ranges, which NO_PROXY often lists.
import { BlockList, isIP } from 'node:net';

const variable = (name: string): string => process.env[name] || process.env[name.toLowerCase()] || '';

/** The proxy that is set for a protocol such as `https:`. */
export function proxyVariable(protocol: string): string | undefined {
  const proxy = variable(protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (proxy === '') return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function isInRange(host: string, address: string, bits: number): boolean {
  if (!isIP(host) || !isIP(address) || !(bits >= 0 && bits <= (isIP(address) === 6 ? 128 : 32))) return false;
  const range = new BlockList();
  range.addSubnet(address, Math.floor(bits), familyOf(address));
  return range.check(host, familyOf(host));
}

function exempts(entry: string, host: string, port: string): boolean {
  const [address = '', bits] = entry.split('/');
  if (bits !== undefined) return isInRange(host, address, Number.parseInt(bits));
  if (entry === '*' || entry === host) return true;
  const [, name = '', ownPort = port] = /^\*?\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return name !== '' && ownPort === port && (name === host || host.endsWith(name.startsWith('.') ? name : `.${name}`));
}

/** The proxy that kubectl would use for a server. */
export function proxyFor({ protocol, hostname, port }: URL): string | undefined {
  const host = hostname.replace(/^\[|\]$/g, '');
  const entries = ['localhost', '127.0.0.0/8', '::1', ...variable('NO_PROXY').toLowerCase().split(',')];
  const isExempt = entries.some((entry) => exempts(entry.trim(), host, port || (protocol === 'https:' ? '443' : '80')));
  return isExempt ? undefined : proxyVariable(protocol);
}
