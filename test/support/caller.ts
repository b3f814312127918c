import { connect } from 'node:http2';
import { request } from 'node:https';
import { linesOf, readBody } from '../../helpers/kube/transport.js';

function overHttp1({ server, ca }, method, path, headers, body) {
  return new Promise((resolve, reject) => {
    const length = body && { 'content-length': Buffer.byteLength(body) };
    request(server + path, { method, headers: { ...headers, ...length }, ca, agent: false }, (stream) =>
      resolve({ status: stream.statusCode, headers: stream.headers, stream }),
    )
      .on('error', reject)
      .end(body);
  });
}

function overHttp2({ server, ca }, method, path, headers, body) {
  return new Promise((resolve, reject) => {
    const session = connect(server, { ca }).on('error', reject);
    const stream = session.request({ ':method': method, ':path': path, ...headers }, { endStream: !body });
    stream.on('response', (reply) => resolve({ status: reply[':status'], headers: reply, stream }));
    stream.on('error', reject).on('close', () => session.close());
    if (body) stream.end(body);
  });
}

export const protocols = { 'HTTP/1.1': overHttp1, 'HTTP/2': overHttp2 };

/** A client that shares no connection handling with the harness. */
export function callerOf(endpoint, protocol = 'HTTP/1.1') {
  const open = (method, path, body?, headers = {}) => {
    const usual = {
      ...(endpoint.token && { authorization: `Bearer ${endpoint.token}` }),
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    };
    return protocols[protocol](endpoint, method, path, { ...usual, ...headers }, body && JSON.stringify(body));
  };
  return {
    async send(method, path, body?, headers?) {
      const { stream, ...reply } = await open(method, path, body, headers);
      return { ...reply, body: JSON.parse((await readBody(stream)).toString()) };
    },

    /** `versions` grows with each event. `broken` resolves with the error that ends the watch. */
    async watch(path, since) {
      const { stream } = await open('GET', `${path}?watch=true&resourceVersion=${since}`);
      const versions = [];
      const follow = async () => {
        for await (const line of linesOf(stream))
          versions.push(Number(JSON.parse(line).object.metadata.resourceVersion));
      };
      return { versions, broken: follow().catch((error) => error) };
    },
  };
}
