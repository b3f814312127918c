import { existsSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import type { Agent, RequestOptions } from 'node:https';
import { dirname, resolve } from 'node:path';
import { KubeConfig } from './client-node.js';
import { cheapCurves, type Connection, keepAliveAgent } from './transport.js';

export interface Endpoint {
  server: string;
  /** PEM */
  ca: string;
  token: string;
}

export interface UserConnection extends Connection {
  context: string;
}

// An exec plugin that names no expiry would otherwise run for every request.
const credentialsKeptMs = 60_000;

export function kubeconfigFor({ server, ca, token }: Endpoint): string {
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'nlc', server, caData: Buffer.from(ca).toString('base64'), skipTLSVerify: false },
    { name: 'nlc', token },
  );
  return config.exportConfig();
}

async function optionsOf(config: KubeConfig): Promise<RequestOptions> {
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return options;
}

/** client-node resolves the kubeconfig and its credentials. The agent is ours, since its own keeps no connection. */
async function connectionFrom(load: () => KubeConfig, ecdhCurve?: string): Promise<Connection> {
  const config = load();
  const cluster = config.getCurrentCluster();
  if (!cluster) throw new Error(`the context ${config.currentContext} names no cluster`);
  const options = await optionsOf(config);
  const { ca, cert, key, servername, rejectUnauthorized = true } = options;
  let headers: Promise<OutgoingHttpHeaders> | undefined = Promise.resolve({
    ...options.headers,
  } as OutgoingHttpHeaders);
  let loadedAt = Date.now();
  const connection: Connection = {
    server: new URL(cluster.server),
    agent: cluster.proxyUrl
      ? (options.agent as Agent)
      : keepAliveAgent({ ca, cert, key, ecdhCurve }, { servername, rejectUnauthorized }),
    credentials() {
      if (headers && Date.now() - loadedAt < credentialsKeptMs) return headers;
      loadedAt = Date.now();
      headers = Promise.resolve().then(async () => ({ ...(await optionsOf(load())).headers }) as OutgoingHttpHeaders);
      headers.catch(() => connection.forgetCredentials?.());
      return headers;
    },
    forgetCredentials: () => (headers = undefined),
  };
  return connection;
}

export function connect(kubeconfig: string): Promise<Connection> {
  const config = new KubeConfig();
  config.loadFromString(kubeconfig);
  return connectionFrom(() => config, cheapCurves);
}

/** As kubectl merges: the first file that has a name wins. client-node's own merge refuses a name that repeats. */
function merged(paths: string[]): KubeConfig {
  const parts = paths.filter(existsSync).map((path) => {
    const part = new KubeConfig();
    part.loadFromFile(path);
    for (const { exec } of part.users as { exec?: { command: string } }[]) {
      if (exec?.command.includes('/')) exec.command = resolve(dirname(path), exec.command);
    }
    return part;
  });
  if (parts.length === 0) throw new Error('there is no such file');
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: parts.flatMap(({ clusters }) => clusters),
    users: parts.flatMap(({ users }) => users),
    contexts: parts.flatMap(({ contexts }) => contexts),
    currentContext: parts.find(({ currentContext }) => currentContext)?.currentContext ?? '',
  });
  return config;
}

/** The files are read again when credentials are renewed, so that a new `oc login` takes effect. The context stays. */
export async function connectAsUser(paths: string[], wantedContext?: string): Promise<UserConnection> {
  const { contexts, currentContext, users } = merged(paths);
  const context = wantedContext ?? currentContext;
  const entry = contexts.find(({ name }) => name === context);
  if (!entry)
    throw new Error(
      `${context ? `there is no context ${context}` : 'no context is current'}. Name one with --context: ${contexts.map(({ name }) => name).join(', ') || 'there are none'}`,
    );
  if (!users.some(({ name }) => name === entry.user)) throw new Error(`the context ${context} names no user`);
  const load = (): KubeConfig => Object.assign(merged(paths), { contexts: [entry], currentContext: context });
  return Object.assign(await connectionFrom(load), { context });
}
