import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { ClusterAccess, Need } from '../../helpers/harness/env.js';
import { ignoreNotFound, KubeClient } from '../../helpers/kube/client.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import type { Scratch } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { baselineNamespaces } from '../../helpers/world/baseline.js';
import type { ClusterProvider } from '../cluster.js';
import { type CrdSources, installCrds } from '../prepare.js';
import { kindConfig } from './config.js';
import { exemptFromThrottling, guardRealNodes, hasWorkloadControllers, prepareNamespace } from './fit-out.js';
import { deleteCommand, type KindProgram, runKind } from './kind-command.js';
import { realNodesOf, sweep } from './sweep.js';

export interface KindOptions {
  kindName?: string;
  kindImage?: string;
  keep?: boolean;
}

export const kindNeeds: readonly Need[] = ['api-faults', 'fake-hosts', 'controller-manager'];

interface Made {
  name: string;
  kubeconfig: string;
}

async function fitOut(kind: KindProgram, { name, kubeconfig }: Made, crds: CrdSources): Promise<ClusterAccess> {
  const client = new KubeClient(await connect(kubeconfig));
  try {
    await sweep(client, name, crds.extraKinds, deleteCommand(name, kind.env));
    const [version] = await Promise.all([
      installCrds(client, crds),
      // Kubernetes has served this version since 1.29.
      exemptFromThrottling(client).catch(ignoreNotFound),
      ...baselineNamespaces.map((namespace) => prepareNamespace(client, namespace)),
    ]);
    const lacksWorkloadControllers = !(await hasWorkloadControllers(client));
    await guardRealNodes(client, await realNodesOf(client), lacksWorkloadControllers).catch((error: unknown) => {
      ignoreNotFound(error);
      console.error(
        `warning: Kubernetes ${version} has no admission policies, so a pod of the target could run on the real node.`,
      );
    });
    const besideApiServer = [kind.env.KIND_EXPERIMENTAL_PROVIDER ?? 'docker', 'exec', '-i', `${name}-control-plane`];
    return { kind: 'kind', version, kubeconfig, hasControllers: true, lacksWorkloadControllers, besideApiServer };
  } catch (error) {
    throw error instanceof SetupError
      ? error
      : new SetupError(
          `The kind cluster ${name} cannot be used: ${messageOf(error)}. Delete it, or use another --kind-name.`,
        );
  } finally {
    client.connection.agent.destroy();
  }
}

/**
 * One kind cluster for each that is in use at a time. It is cleaned where a local one would be replaced. One that existed
 * before is never deleted.
 */
export function kindCluster(
  kind: KindProgram,
  scratch: Scratch,
  crds: CrdSources,
  { kindName, kindImage, keep }: KindOptions,
): ClusterProvider {
  const names: string[] = [];
  const doomed: string[] = [];
  const idle: Made[] = [];
  // Without it, kind would write to the user's kubeconfig.
  const ownKubeconfig = (): string[] => ['--kubeconfig', join(scratch.folder('kind'), 'kubeconfig')];

  const make = async (): Promise<Made> => {
    const name = kindName ?? `nlc-${randomBytes(3).toString('hex')}`;
    // Asked only then, since it fails with Podman 6 up to kind 0.32, where creating works.
    if (!kindName || !(await runKind(kind, ['get', 'clusters'])).split('\n').includes(name)) {
      doomed.push(name);
      if (!keep) scratch.runOnDestroy([kind.path, 'delete', 'clusters', ...doomed, ...ownKubeconfig()], kind.env);
      console.error(`Creating the kind cluster ${name}`);
      const image = kindImage ? ['--image', kindImage] : [];
      await runKind(
        kind,
        ['create', 'cluster', '--name', name, ...ownKubeconfig(), '--config', '-', ...image],
        JSON.stringify(kindConfig),
      );
      if (keep) console.error(`It will be kept. Delete it with: ${deleteCommand(name, kind.env)}`);
    }
    names.push(name);
    return { name, kubeconfig: await runKind(kind, ['get', 'kubeconfig', '--name', name]) };
  };

  return {
    abilities: kindNeeds,
    async start() {
      const made = idle.shift() ?? (await make());
      return { access: await fitOut(kind, made, crds), stop: () => Promise.resolve(void idle.push(made)) };
    },
    async exportLogs(folder) {
      for (const name of names)
        await runKind(kind, ['export', 'logs', names.length > 1 ? join(folder, name) : folder, '--name', name]);
    },
  };
}
