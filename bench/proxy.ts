// A request through the fault proxy, which also records it, beside the same one sent straight to the API server.
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { nodes } from '../helpers/kube/kinds.js';
import { kubeconfigFor } from '../helpers/kube/kubeconfig.js';
import type { Figure } from './support/figure.js';
import type { Latencies, Routes } from './support/proxy-caller.js';
import type { Workbench } from './support/workbench.js';

const caller = fileURLToPath(new URL('./support/proxy-caller.ts', import.meta.url));

export async function* proxy(bench: Workbench): AsyncIterable<Figure> {
  const { harness, stop } = await bench.startHarness('controller');
  const { metadata } = await harness.client.create(nodes, { metadata: { name: 'worker-1' } });
  const routes: Routes = {
    node: metadata.name,
    direct: harness.env.cluster.kubeconfig,
    proxied: kubeconfigFor(harness.apiProxy.admit({ role: 'controller' })),
  };
  const { stdout } = await execa({ node: true, input: JSON.stringify(routes) })`${caller}`;
  await stop();
  for (const [what, { direct, proxied }] of Object.entries(JSON.parse(stdout) as Latencies)) {
    yield { what: `${what}, direct`, value: direct, unit: 'ms' };
    yield { what: '  through the proxy', value: proxied / direct, unit: 'times', goal: { atMost: 1.5 } };
  }
}
