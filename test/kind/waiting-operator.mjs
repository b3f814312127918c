// The reference's operator, after a start like upstream's: it makes workloads that would fit kind's own node, and waits for them.
import { setTimeout as sleep } from 'node:timers/promises';

const dist = new URL('../../dist/', import.meta.url);
const { Api } = await import(new URL('targets/reference/api.js', dist));
const { daemonSets, deployments, pods } = await import(new URL('helpers/kube/kinds.js', dist));

const api = new Api(process.env.KUBECONFIG);
const metadata = { name: 'agent', namespace: 'openshift-machine-config-operator' };
const spec = { containers: [{ name: 'main', image: 'registry.invalid/agent' }], tolerations: [{ operator: 'Exists' }] };
const labels = { app: 'agent' };

const nodeName = 'kind-control-plane';
await api.create(pods, { metadata, spec: { ...spec, nodeName } }).catch((error) => console.log(error.message));
for (const kind of [daemonSets, deployments]) {
  await api.create(kind, {
    metadata,
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
  for (;;) {
    const { status } = await api.get(kind, `${metadata.namespace}/${metadata.name}`);
    if (status.observedGeneration && !status.numberUnavailable && !status.unavailableReplicas) break;
    await sleep(50);
  }
}
await import(new URL('targets/reference/main.js', dist));
