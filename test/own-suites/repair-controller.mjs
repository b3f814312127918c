// The controller that the manual's repairs suite is about. With the argument `hasty` it closes a ticket first.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeClient } from '../../dist/helpers/kube/client.js';
import { nodes } from '../../dist/helpers/kube/kinds.js';
import { connect } from '../../dist/helpers/kube/kubeconfig.js';

const tickets = { apiVersion: 'acme.example/v1', kind: 'Ticket', plural: 'tickets', namespaced: false };
const client = new KubeClient(await connect(readFileSync(process.env.KUBECONFIG, 'utf8')));

async function serve({ metadata, spec }) {
  const steps = [
    () => client.patch(nodes, spec.node, { metadata: { annotations: { 'acme.example/repaired': metadata.name } } }),
    () => client.patch(tickets, metadata.name, { status: { closed: true } }, 'status'),
  ];
  for (const step of process.argv[2] === 'hasty' ? steps.reverse() : steps) await step();
}

for (; ; await sleep(50)) {
  const open = (await client.list(tickets)).items.filter(({ status }) => !status?.closed);
  await Promise.allSettled(open.map(serve));
}
