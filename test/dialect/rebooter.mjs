#!/usr/bin/env node
// The operator that docs/dialects.md describes, written with nothing of nlc's.
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { clusters, users } = JSON.parse(readFileSync(process.env.KUBECONFIG, 'utf8'));
const [required, inProgress] = ['required', 'in-progress'].map((name) => `reboot.example.com/${name}`);
const lockPath = '/api/v1/namespaces/rebooter/configmaps/rebooter';

function api(method, path, body) {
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

const patch = (path, { metadata: { resourceVersion } }, change) =>
  api('PATCH', path, { ...change, metadata: { ...change.metadata, resourceVersion } });
const patchNode = (node, change) => patch(`/api/v1/nodes/${node.metadata.name}`, node, change);
const mustLeave = ({ metadata }) =>
  !metadata.annotations?.['kubernetes.io/config.mirror'] && metadata.ownerReferences?.[0].kind !== 'DaemonSet';

async function step() {
  const lock = await api('GET', lockPath);
  const { items } = await api('GET', '/api/v1/nodes');
  const node = items.find(({ metadata }) => metadata.name === lock.data?.holder);
  if (!node) {
    const next = items.find(({ metadata }) => metadata.annotations[required]);
    return next && patch(lockPath, lock, { data: { holder: next.metadata.name } });
  }
  const { name, annotations } = node.metadata;
  if (!annotations[required]) {
    await patchNode(node, { spec: { unschedulable: null }, metadata: { annotations: { [inProgress]: null } } });
    return patch(lockPath, lock, { data: { holder: null } });
  }
  if (annotations[inProgress]) return;
  const cordoned = await patchNode(node, { spec: { unschedulable: true } });
  const pods = (await api('GET', `/api/v1/pods?fieldSelector=spec.nodeName=${name}`)).items.filter(mustLeave);
  for (const { metadata } of pods.filter((pod) => !pod.metadata.deletionTimestamp)) {
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: metadata.name } };
    await api('POST', `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/eviction`, eviction);
  }
  if (pods.length === 0)
    await patchNode(cordoned, { metadata: { annotations: { [inProgress]: new Date().toISOString() } } });
}

for (;;)
  await step()
    .catch(({ message }) => console.log(message))
    .then(() => sleep(100));
