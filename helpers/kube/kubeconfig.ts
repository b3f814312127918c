import { Agent, type RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
import type { Connection } from './transport.js';

export interface Endpoint {
  server: string;
  /** PEM */
  ca: string;
  token: string;
}

export function kubeconfigFor({ server, ca, token }: Endpoint): string {
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'nlc', server, caData: Buffer.from(ca).toString('base64'), skipTLSVerify: false },
    { name: 'nlc', token },
  );
  return config.exportConfig();
}

/** client-node resolves the kubeconfig and its credentials. The agent is ours, since its own keeps no connection. */
export async function connect(kubeconfig: string): Promise<Connection> {
  const config = new KubeConfig();
  config.loadFromString(kubeconfig);
  const cluster = config.getCurrentCluster();
  if (!cluster) throw new Error('the kubeconfig has no current cluster');
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  const { ca, cert, key, servername, rejectUnauthorized = true } = options;
  const headers = { ...options.headers } as Record<string, string>;
  return {
    server: new URL(cluster.server),
    agent: new Agent({ ca, cert, key, servername, rejectUnauthorized, keepAlive: true }),
    credentials: () => Promise.resolve(headers),
  };
}
