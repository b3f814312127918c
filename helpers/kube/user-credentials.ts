// Hands a context to client-node, which runs its plugins and loads its certificates, and adds what that leaves out.
import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { proxyFor } from '../system/proxy-env.js';
import { readUserFile } from '../system/user-file.js';
import { KubeConfig } from './client-node.js';
import type { ChosenContext, ClusterEntry, UserEntry } from './kubeconfig-files.js';

function tokenOf({ token, tokenFile }: UserEntry): string | undefined {
  if (!tokenFile) return token;
  try {
    return readUserFile(tokenFile, { noun: 'a token', remedy: 'Correct tokenFile.' }).trim();
  } catch (error) {
    // As in kubectl, the file wins for as long as it can be read.
    if (token) return token;
    throw error;
  }
}

function clusterInfo({ extensions, 'certificate-authority': caFile, ...cluster }: ClusterEntry): object {
  return {
    ...cluster,
    ...(caFile && { 'certificate-authority-data': readFileSync(caFile, 'base64') }),
    config: extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
}

/** Plugins learn from this variable which version to answer in, and that nobody can be asked for a password. */
function pluginOf({ exec }: UserEntry, cluster: ClusterEntry): object | undefined {
  if (!exec) return undefined;
  const spec = { interactive: false, cluster: exec.provideClusterInfo && clusterInfo(cluster) };
  const value = JSON.stringify({ kind: 'ExecCredential', apiVersion: exec.apiVersion, spec });
  const env = (exec.env ?? []).map((entry) => ({ name: entry.name, value: entry.value ?? '' }));
  return { ...exec, args: exec.args ?? [], env: [...env, { name: 'KUBERNETES_EXEC_INFO', value }] };
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  return {
    ...(user.as && { 'Impersonate-User': user.as }),
    ...(user['as-uid'] && { 'Impersonate-Uid': user['as-uid'] }),
    ...(user['as-groups']?.length && { 'Impersonate-Group': user['as-groups'] }),
    ...Object.fromEntries(extras.map(([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values])),
  };
}

export interface Access {
  config: KubeConfig;
  headers?: OutgoingHttpHeaders;
}

export function accessFor({ name, cluster, user: given }: ChosenContext): Access {
  const server = new URL(cluster.server);
  // kubectl sends no credentials in the clear. Such a server is usually `kubectl proxy`, which adds its own.
  const isPlain = server.protocol === 'http:';
  const user = isPlain ? {} : given;
  const token = tokenOf(user);
  const basic = user.username && Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64');
  const needsPlugin = !(token ?? basic ?? user['client-certificate'] ?? user['client-certificate-data']);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name,
      server: server.href.replace(/\/$/, ''),
      caFile: cluster['certificate-authority'],
      caData: cluster['certificate-authority-data'],
      // client-node allows http only with this.
      skipTLSVerify: isPlain || cluster['insecure-skip-tls-verify'] === true,
      tlsServerName: cluster['tls-server-name'],
      proxyUrl: cluster['proxy-url'] ?? proxyFor(server),
    },
    {
      name,
      token,
      certFile: user['client-certificate'],
      certData: user['client-certificate-data'],
      keyFile: user['client-key'],
      keyData: user['client-key-data'],
      authProvider: user['auth-provider'],
      exec: needsPlugin ? pluginOf(user, cluster) : undefined,
    },
  );
  return { config, headers: { ...(basic && { Authorization: `Basic ${basic}` }), ...impersonation(given) } };
}
