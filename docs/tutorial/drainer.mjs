// A small operator that drains the nodes that ask for it, a few at a time. It has one race.
import { setTimeout as sleep } from 'node:timers/promises';
import { api } from './kube.mjs';

const REQUEST = 'example.com/drain';
const STATE = 'example.com/state';

const isWanted = (node) => node.metadata.annotations?.[REQUEST] === 'wanted';
const stateOf = (node) => node.metadata.annotations?.[STATE];

/** Sets the state and the cordon in one write, which fails if the node has changed since it was read. */
async function setState(node, state) {
  const { name, resourceVersion } = node.metadata;
  const metadata = { resourceVersion, annotations: { [STATE]: state } };
  await api('PATCH', `nodes/${name}`, { metadata, spec: { unschedulable: state !== null } });
  console.log(`${name} is ${state ?? 'back in service'}`);
}

function mustLeave({ metadata, status }) {
  const ofDaemonSet = metadata.ownerReferences?.some((owner) => owner.kind === 'DaemonSet');
  const mirror = metadata.annotations?.['kubernetes.io/config.mirror'];
  return !ofDaemonSet && !mirror && !['Succeeded', 'Failed'].includes(status.phase);
}

async function drain(node) {
  const { items } = await api('GET', `pods?fieldSelector=spec.nodeName=${node.metadata.name}`);
  const pods = items.filter(mustLeave);
  for (const pod of pods) {
    const { name, namespace } = pod.metadata;
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } };
    await api('POST', `namespaces/${namespace}/pods/${name}/eviction`, eviction);
  }
  await setState(node, 'Drained');
}

async function reconcile() {
  const settings = await api('GET', 'namespaces/drainer/configmaps/settings');
  const { items: nodes } = await api('GET', 'nodes');
  let room = Number(settings.data.limit) - nodes.filter(stateOf).length;
  for (const node of nodes) {
    if (!isWanted(node)) {
      if (stateOf(node)) await setState(node, null).catch(console.error);
    } else if (!stateOf(node)) {
      if (room-- > 0) await setState(node, 'Draining').catch(console.error);
    } else if (stateOf(node) === 'Draining') {
      await drain(node).catch(console.error);
    }
  }
}

for (;;) {
  await reconcile().catch(console.error);
  await sleep(50);
}
