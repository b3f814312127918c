import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import pRetry from 'p-retry';
import type { Need } from '../../helpers/harness/env.js';
import { applyObject } from '../../helpers/kube/apply.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { namespaces } from '../../helpers/kube/kinds.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import type { Scratch } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { baselineNamespaces } from '../../helpers/world/baseline.js';
import type { ClusterProvider } from '../cluster.js';
import { type CrdSources, installCrds } from '../prepare.js';
import { type KindProgram, runKind } from './kind-command.js';
import { sweep } from './sweep.js';

export interface KindOptions {
  kindName?: string;
  kindImage?: string;
  keep?: boolean;
}

export const kindNeeds: readonly Need[] = ['api-faults', 'fake-hosts', 'controller-manager'];

// Each node takes a /24, and the default subnet has room for 256.
const config = { kind: 'Cluster', apiVersion: 'kind.x-k8s.io/v1alpha4', networking: { podSubnet: '10.128.0.0/11' } };

/** A pod is refused until the controller manager has given its namespace a service account. */
async function prepareNamespace(client: KubeClient, name: string): Promise<void> {
  await applyObject(client, { metadata: { name } }, namespaces);
  const polling = { retries: Infinity, factor: 1, minTimeout: 100, maxRetryTime: 120_000 };
  await pRetry(() => client.send('GET', `/api/v1/namespaces/${name}/serviceaccounts/default`), polling);
}

/** One kind cluster, which is cleaned where a local one would be replaced. One that existed before is never deleted. */
export function kindCluster(
  kind: KindProgram,
  scratch: Scratch,
  crds: CrdSources,
  { kindName, kindImage, keep }: KindOptions,
): ClusterProvider {
  const name = kindName ?? `nlc-${randomBytes(3).toString('hex')}`;
  // Without it, kind would write to the user's kubeconfig.
  const own = ['--name', name, '--kubeconfig', join(scratch.folder('kind'), 'kubeconfig')];
  let created: Promise<string> | undefined;

  const create = async (): Promise<string> => {
    if (!(await runKind(kind, ['get', 'clusters'])).split('\n').includes(name)) {
      if (!keep) scratch.runOnDestroy([kind.path, 'delete', 'cluster', ...own], kind.env);
      console.error(`Creating the kind cluster ${name}`);
      await runKind(
        kind,
        ['create', 'cluster', ...own, '--config', '-', '--wait', '2m', ...(kindImage ? ['--image', kindImage] : [])],
        JSON.stringify(config),
      );
      if (keep) console.error(`It will be kept. Delete it with: kind delete cluster --name ${name}`);
    }
    return runKind(kind, ['get', 'kubeconfig', '--name', name]);
  };

  return {
    abilities: kindNeeds,
    async start() {
      const kubeconfig = await (created ??= create());
      const client = new KubeClient(await connect(kubeconfig));
      try {
        await sweep(client, name, crds.extraKinds);
        const [version] = await Promise.all([
          installCrds(client, crds),
          ...baselineNamespaces.map((namespace) => prepareNamespace(client, namespace)),
        ]);
        return { access: { kind: 'kind', version, kubeconfig, hasControllers: true }, stop: () => Promise.resolve() };
      } catch (error) {
        throw error instanceof SetupError
          ? error
          : new SetupError(
              `The kind cluster ${name} cannot be used: ${messageOf(error)}. Delete it, or use another --kind-name.`,
            );
      }
    },
    async exportLogs(folder) {
      await runKind(kind, ['export', 'logs', folder, '--name', name]);
    },
  };
}
