// A small Kubernetes client, for the kubeconfig that nlc writes. The tutorial changes nothing here.
import { Buffer } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

const { clusters, users } = JSON.parse(readFileSync(process.env.KUBECONFIG, 'utf8'));
const { server, 'certificate-authority-data': authority } = clusters[0].cluster;
const agent = new Agent({ keepAlive: true, ca: Buffer.from(authority, 'base64') });

/** Sends one request under /api/v1, and returns the reply's object. It throws unless the request succeeded. */
export async function api(method, path, body) {
  const headers = {
    authorization: `Bearer ${users[0].user.token}`,
    'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
  };
  const reply = await new Promise((resolve, reject) => {
    request(`${server}/api/v1/${path}`, { method, headers, agent }, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
  const content = await text(reply);
  if (reply.statusCode >= 300) throw new Error(`${method} ${path}: status ${reply.statusCode}`);
  return JSON.parse(content);
}
