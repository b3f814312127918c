// A Kubernetes client for the small operators of these tests. It uses nothing of nlc's.
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { clusters, users } = JSON.parse(readFileSync(process.env.KUBECONFIG, 'utf8'));

export function api(method, path, body) {
  const type = method === 'PATCH' ? 'merge-patch+json' : 'json';
  const headers = { authorization: `Bearer ${users[0].user.token}`, 'content-type': `application/${type}` };
  const ca = globalThis.atob(clusters[0].cluster['certificate-authority-data']);
  return new Promise((resolve, reject) => {
    const answer = (response) => json(response).then(response.statusCode < 300 ? resolve : reject, reject);
    request(clusters[0].cluster.server + path, { method, headers, ca }, answer)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

export const patch = (path, { metadata: { resourceVersion } }, change) =>
  api('PATCH', path, { ...change, metadata: { ...change.metadata, resourceVersion } });
export const patchNode = (node, change) => patch(`/api/v1/nodes/${node.metadata.name}`, node, change);
const mustLeave = ({ metadata }) =>
  !metadata.annotations?.['kubernetes.io/config.mirror'] && metadata.ownerReferences?.[0].kind !== 'DaemonSet';

/** Cordons the node and evicts its pods. Returns the node once it is empty. */
export async function drain(node) {
  const cordoned = await patchNode(node, { spec: { unschedulable: true } });
  const pods = (await api('GET', `/api/v1/pods?fieldSelector=spec.nodeName=${node.metadata.name}`)).items.filter(
    mustLeave,
  );
  for (const { metadata } of pods.filter((pod) => !pod.metadata.deletionTimestamp)) {
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: metadata.name } };
    await api('POST', `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/eviction`, eviction);
  }
  return pods.length === 0 ? cordoned : undefined;
}

export async function poll(step) {
  for (;;)
    await step()
      .catch(({ message }) => console.log(message))
      .then(() => sleep(100));
}
