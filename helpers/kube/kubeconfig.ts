import { Agent as PlainAgent, type OutgoingHttpHeaders } from 'node:http';
import type { Agent, RequestOptions } from 'node:https';
import { KubeConfig } from './client-node.js';
import { chooseContext } from './kubeconfig-files.js';
import { cheapCurves, type Connection, keepAliveAgent } from './transport.js';
import { type Access, accessFor } from './user-credentials.js';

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

async function optionsOf({ config, headers }: Access): Promise<RequestOptions> {
  const options: RequestOptions = { headers: { ...headers } };
  await config.applyToHTTPSOptions(options);
  return options;
}

/** client-node resolves the credentials. The agent is ours, since its own keeps no connection. */
async function connectionFrom(load: () => Access, ecdhCurve?: string): Promise<Connection> {
  const access = load();
  const { config } = access;
  const cluster = config.getCurrentCluster();
  if (!cluster) throw new Error(`the context ${config.currentContext} names no cluster`);
  const options = await optionsOf(access);
  const { ca, cert, key, servername, rejectUnauthorized = true } = options;
  let headers: Promise<OutgoingHttpHeaders> | undefined = Promise.resolve({
    ...options.headers,
  } as OutgoingHttpHeaders);
  let loadedAt = Date.now();
  const connection: Connection = {
    server: new URL(cluster.server),
    agent: cluster.proxyUrl
      ? (options.agent as Agent)
      : cluster.server.startsWith('http:')
        ? (new PlainAgent({ keepAlive: true }) as Agent)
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
  return connectionFrom(() => ({ config }), cheapCurves);
}

/** The files are read again when credentials are renewed, so that a new `oc login` takes effect. Server and user stay. */
export async function connectAsUser(paths: string[], wantedContext?: string): Promise<UserConnection> {
  let chosen = chooseContext(paths, wantedContext);
  const load = (): Access => {
    try {
      const now = chooseContext(paths, chosen.name);
      if (now.cluster.server === chosen.cluster.server && now.userName === chosen.userName) chosen = now;
    } catch {
      // The user is at work on the file. What it said before must still undo the run.
    }
    return accessFor(chosen);
  };
  return Object.assign(await connectionFrom(load), { context: chosen.name });
}
