// etcd and kube-apiserver, from spawn to /readyz, with no CRDs.
import type { Figure } from './support/figure.js';
import type { Workbench } from './support/workbench.js';

export async function* boot(bench: Workbench): AsyncIterable<Figure> {
  yield { what: 'a bare control plane', value: await bench.bootSeconds(), unit: 's' };
}
