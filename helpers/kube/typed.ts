// One-off calls, which client-node's typed clients make. They travel over our connection, since its own has no time
// limit and would not outlast an outage.
import type { Configuration, V1APIResource } from '@kubernetes/client-node';
import { ApiError, ignoreNotFound } from './client.js';
import {
  CoreV1Api,
  createConfiguration,
  CustomObjectsApi,
  ResponseContext,
  ServerConfiguration,
  VersionApi,
  wrapHttpLibrary,
} from './client-node.js';
import { type Connection, openRequest, readBody } from './transport.js';

/** A refusal is an `ApiError`, as from `KubeClient`. */
export function typedClient<T>(connection: Connection, Api: new (configuration: Configuration) => T): T {
  const httpApi = wrapHttpLibrary({
    async send(request) {
      const { pathname, search } = new URL(request.getUrl());
      const [method, path] = [request.getHttpMethod(), pathname + search];
      const body = request.getBody() as string | undefined;
      const response = await openRequest(connection, { method, path, headers: request.getHeaders(), body });
      const [status, reply] = [response.statusCode ?? 0, await readBody(response)];
      const headers = response.headers as Record<string, string>;
      if (status >= 300) {
        const isJson = headers['content-type']?.includes('json');
        const { message } = isJson ? (JSON.parse(reply.toString()) as { message?: string }) : {};
        throw new ApiError(status, `${method} ${path}: ${status} ${message ?? reply.toString()}`);
      }
      return new ResponseContext(status, headers, {
        text: () => Promise.resolve(reply.toString()),
        binary: () => Promise.resolve(reply),
      });
    },
  });
  return new Api(createConfiguration({ baseServer: new ServerConfiguration(connection.server.origin, {}), httpApi }));
}

/** Empty when the cluster does not serve that version of the group. */
export async function servedResources(connection: Connection, apiVersion: string): Promise<V1APIResource[]> {
  const [group = '', version] = apiVersion.split('/');
  const asked = version
    ? typedClient(connection, CustomObjectsApi).getAPIResources({ group, version })
    : group === 'v1'
      ? typedClient(connection, CoreV1Api).getAPIResources()
      : undefined;
  return (await asked?.catch(ignoreNotFound))?.resources ?? [];
}

export async function kubernetesVersion(connection: Connection): Promise<string> {
  return (await typedClient(connection, VersionApi).getCode()).gitVersion;
}
