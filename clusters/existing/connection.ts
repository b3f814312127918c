import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { hasStatus, KubeClient } from '../../helpers/kube/client.js';
import { namespaces } from '../../helpers/kube/kinds.js';
import { connectAsUser, type UserConnection } from '../../helpers/kube/kubeconfig.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';

export interface KubeconfigChoice {
  kubeconfig?: string;
  context?: string;
}

// Long enough for the API servers to roll, as they do when the proxy changes.
const outageMs = 10 * 60_000;
// As kubectl pages.
const pageSize = 500;
// The end of a watch comes with a bookmark, so short watches also keep short what a restart makes us read again.
const watchSeconds = 10;

/** The only place where the user's kubeconfig is read. Once the cluster has answered, requests outlast its outages. */
export async function connectToUserCluster({ kubeconfig, context }: KubeconfigChoice): Promise<UserConnection> {
  const paths = kubeconfig
    ? [kubeconfig]
    : (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter).filter(Boolean);
  const connection = await connectAsUser(paths, context).catch((error: unknown) => {
    // A plugin's complaint may go on with a token.
    throw new SetupError(`Cannot use the kubeconfig ${paths.join(', ')}: ${messageOf(error).split('\n')[0]}`);
  });
  const read = (): Promise<unknown> => new KubeClient(connection).list(namespaces, { limit: '1' });
  // A refusal renews the credentials, which is worth one more try.
  await read()
    .catch((error: unknown) => (hasStatus(error, 401) ? read() : Promise.reject(error as Error)))
    .catch((error: unknown) => {
      const remedy = hasStatus(error, 401)
        ? 'Log in again.'
        : hasStatus(error, 403)
          ? 'Use an account that may read the whole cluster.'
          : 'Check the context and the network.';
      throw new SetupError(
        `The cluster of context ${connection.context} at ${connection.server.origin} cannot be read: ${messageOf(error)}. ${remedy}`,
      );
    });
  return Object.assign(connection, { patienceMs: outageMs, pageSize, watchSeconds });
}
