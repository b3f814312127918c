import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { constants, type Http2ServerResponse } from 'node:http2';
import type { Effect } from '../history/events.js';

const connectionHeaders = new Set([
  'connection',
  'keep-alive',
  'transfer-encoding',
  'content-length',
  'upgrade',
  'te',
  'host',
]);

export function endToEndHeaders(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !name.startsWith(':') && !connectionHeaders.has(name)),
  );
}

export interface User {
  name: string;
  groups?: string[];
  /** The node that the token of a pod would name. */
  node?: string;
}

function actingAs({ name, groups, node }: User): OutgoingHttpHeaders {
  return {
    'impersonate-user': name,
    ...(groups && { 'impersonate-group': groups }),
    ...(node && { 'impersonate-extra-authentication.kubernetes.io%2fnode-name': node }),
  };
}

/** The proxy reads replies, so it asks for them as plain JSON whatever the client prefers. It reads no schema. */
export function upstreamHeaders(headers: IncomingHttpHeaders, path = '', user?: User): OutgoingHttpHeaders {
  const accept = (headers.accept ?? '')
    .split(',')
    .filter((type) => path.startsWith('/openapi/') || type.trim().startsWith('application/json'));
  const passed = Object.entries(endToEndHeaders(headers)).filter(
    ([name]) => name !== 'authorization' && !(user && name.startsWith('impersonate-')),
  );
  return {
    ...Object.fromEntries(passed),
    ...(user && actingAs(user)),
    accept: accept.join(',') || 'application/json',
    'accept-encoding': 'identity',
  };
}

export function refuse(response: Http2ServerResponse, code: number, reason: string, message: string): void {
  response.writeHead(code, { 'content-type': 'application/json', ...(code === 429 && { 'retry-after': '1' }) });
  response.end(
    JSON.stringify({ kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message, reason, code }),
  );
}

export function reset(response: Http2ServerResponse): void {
  if ('stream' in response) response.stream.close(constants.NGHTTP2_INTERNAL_ERROR);
  else (response as Http2ServerResponse).destroy();
}

export function answerWithFault(response: Http2ServerResponse, effect: Exclude<Effect, 'hold'>): void {
  if (effect === 'reset') reset(response);
  else if (effect === 'throttle')
    refuse(response, 429, 'TooManyRequests', 'Too many requests, please try again later.');
  else if (effect === 'error') refuse(response, 500, 'InternalError', 'Internal error occurred');
  else
    refuse(
      response,
      504,
      'Timeout',
      'Timeout: request did not complete within requested timeout - context deadline exceeded',
    );
}
