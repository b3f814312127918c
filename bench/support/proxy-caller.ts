// The caller in the proxy benchmark. Like a target it is a process of its own. Routes in, latencies out.
import { json } from 'node:stream/consumers';
import { KubeClient } from '../../helpers/kube/client.js';
import { nodes } from '../../helpers/kube/kinds.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { mediansOf } from './timing.js';

/** A node's name, and two kubeconfigs that lead to it. */
export type Routes = Record<'node' | 'direct' | 'proxied', string>;
export type Latencies = Record<string, Record<'direct' | 'proxied', number>>;

const rounds = 3000;
const routes = (await json(process.stdin)) as Routes;
const direct = new KubeClient(await connect(routes.direct));
const proxied = new KubeClient(await connect(routes.proxied));

let patches = 0;
const requests: Record<string, (client: KubeClient) => Promise<unknown>> = {
  'GET of a Node': (client) => client.get(nodes, routes.node),
  'PATCH of a Node': (client) => client.patch(nodes, routes.node, { metadata: { labels: { n: String(++patches) } } }),
};
const latencies: Latencies = {};
for (const [what, send] of Object.entries(requests))
  latencies[what] = await mediansOf(rounds, { direct: () => send(direct), proxied: () => send(proxied) });
console.log(JSON.stringify(latencies));
