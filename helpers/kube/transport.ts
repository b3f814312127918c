import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { Agent, type AgentOptions, request } from 'node:https';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext, type SecureContextOptions } from 'node:tls';

/** Where an API server is, and how to be let in. */
export interface Connection {
  server: URL;
  agent: Agent;
  credentials(): Promise<OutgoingHttpHeaders>;
  /** Called when the server refuses them, so that the next request gets new ones. */
  forgetCredentials?(): void;
  /** For how long a request is sent again while the server is down or refuses the credentials. */
  patienceMs?: number;
  /** A list is read in parts of this many objects. */
  pageSize?: number;
  /** The server is asked to end each watch after this long, so one that stays silent for longer is known to be dead. */
  watchSeconds?: number;
}

export interface ApiRequest {
  method: string;
  path: string;
  headers?: OutgoingHttpHeaders;
  body?: Buffer | string;
  /** How long the connection may stay silent. 0, for watches, is no limit. */
  idleMs?: number;
  signal?: AbortSignal;
}

/** Left to choose, Node and a server can settle on P-384, at three times the cost for each connection. */
export const cheapCurves = 'X25519:P-256:P-384';

// The API server closes an idle connection after 90 s, and a request that is sent just then is lost.
const idleSocketMs = 60_000;

/** Its connections share one TLS context. Given certificates, Node would parse them again for each. */
export function keepAliveAgent(tls: SecureContextOptions, options: AgentOptions): Agent {
  return new Agent({ ...options, secureContext: createSecureContext(tls), keepAlive: true, timeout: idleSocketMs });
}

export function dropIdleConnections({ agent }: Connection): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

const defaultIdleMs = 30_000;

const outagePauseMs = 1000;
const outageStatuses = [401, 429, 500, 502, 503, 504];

/** For an eviction, 429 is a budget's answer. */
const isOutage = ({ path }: ApiRequest, status: number): boolean =>
  outageStatuses.includes(status) && !(status === 429 && /\/eviction(\?|$)/.test(path));

/** Resolves once the reply's headers are in. */
export async function openRequest(connection: Connection, call: ApiRequest): Promise<IncomingMessage> {
  for (const startedAt = performance.now(); ; await sleep(outagePauseMs, undefined, { signal: call.signal })) {
    const isLast = (): boolean => performance.now() - startedAt >= (connection.patienceMs ?? 0);
    const response = await sendOnce(connection, call).catch((error: unknown) => {
      if (isLast()) throw error;
    });
    if (response?.statusCode === 401) connection.forgetCredentials?.();
    if (response && (isLast() || !isOutage(call, response.statusCode ?? 0))) return response;
    response?.resume();
  }
}

async function sendOnce(connection: Connection, call: ApiRequest): Promise<IncomingMessage> {
  const { server, agent } = connection;
  const { method, body, signal, idleMs = defaultIdleMs } = call;
  const headers = { ...call.headers, ...(await connection.credentials()) };
  // Node frames the body of a DELETE only when told its length.
  if (body?.length) headers['content-length'] = Buffer.byteLength(body);
  const path = server.pathname.replace(/\/$/, '') + call.path;
  return new Promise((resolve, reject) => {
    const outgoing: ClientRequest = request(server, { method, path, headers, agent, signal }, resolve);
    outgoing.on('error', reject);
    outgoing.setTimeout(idleMs, () => {
      outgoing.destroy(new Error(`${method} ${path} got no answer in ${idleMs} ms`));
      // What silenced this connection has most likely silenced the idle ones too.
      dropIdleConnections(connection);
    });
    outgoing.end(body);
  });
}

export function readBody(stream: Readable, limit = Infinity): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) reject(new Error(`the body is larger than ${limit} bytes`));
      else chunks.push(chunk);
    });
    stream.on('end', () => resolve(Buffer.concat(chunks)));
    stream.on('error', reject);
  });
}

/** Yields the complete lines of a stream. A last line that was cut off is dropped. */
export async function* linesOf(stream: NodeJS.ReadableStream): AsyncGenerator<string> {
  stream.setEncoding('utf8');
  let rest = '';
  for await (const chunk of stream) {
    const lines = (rest + (chunk as string)).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.filter((line) => line !== '');
  }
}
