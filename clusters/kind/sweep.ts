import { fakeNodeTaint } from '../../helpers/actors/kubelet.js';
import { removeObjects, untilNamespacesAreGone } from '../../helpers/harness/clean-up.js';
import type { KubeClient } from '../../helpers/kube/client.js';
import { leftoversOfManifests } from '../../helpers/harness/shipped/manifests.js';
import * as kinds from '../../helpers/kube/kinds.js';
import { keyOf, type KubeObject, type Node } from '../../helpers/kube/objects.js';
import * as openshiftKinds from '../../helpers/openshift/kinds.js';
import { nodeRoleLabel } from '../../helpers/openshift/names.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { baselineNamespaces, workloadNamespace } from '../../helpers/world/baseline.js';
import { deleteCommand } from './kind-command.js';

const isFake = ({ spec }: Node): boolean => spec?.taints?.some(({ key }) => key === fakeNodeTaint.key) ?? false;

export const realNodesOf = async (client: KubeClient): Promise<string[]> =>
  (await client.list(kinds.nodes)).items.filter((node) => !isFake(node)).map(keyOf);

async function pathsOf(
  client: KubeClient,
  kind: kinds.Kind,
  wanted: (object: KubeObject) => boolean = () => true,
): Promise<string[]> {
  return (await client.all(kind)).filter(wanted).map((object) => kinds.objectPath(kind, keyOf(object)));
}

/** Removes what an earlier run left in a kind cluster. One that holds someone else's such objects is refused. */
export async function sweep(
  client: KubeClient,
  name: string,
  extraKinds: kinds.Kind[],
  deletion = deleteCommand(name),
): Promise<void> {
  const pooled = (await client.list(kinds.nodes)).items.find(
    (node) =>
      !isFake(node) && ['master', 'worker'].some((role) => node.metadata.labels?.[nodeRoleLabel(role)] !== undefined),
  );
  if (pooled)
    throw new SetupError(
      `The real node ${pooled.metadata.name} of the kind cluster ${name} has a master or worker role, and would be drained. Use another --kind-name, or a newer --kind-image.`,
    );
  // A webhook whose role is gone would refuse the other deletions.
  await removeObjects(client, await leftoversOfManifests(client));
  const inOurNamespaces = ({ metadata }: KubeObject): boolean => baselineNamespaces.includes(metadata.namespace ?? '');
  const paths = await Promise.all([
    ...[...openshiftKinds.protocolKinds, ...extraKinds].map((kind) => pathsOf(client, kind)),
    ...[kinds.daemonSets, kinds.deployments, kinds.pods, kinds.budgets, kinds.secrets].map((kind) =>
      pathsOf(client, kind, inOurNamespaces),
    ),
    pathsOf(client, kinds.nodes, isFake),
  ]).then((groups) => groups.flat());
  const usedBefore = await client.find(kinds.namespaces, workloadNamespace);
  if (paths.length > 0 && !usedBefore)
    throw new SetupError(
      `The kind cluster ${name} holds objects that the scenarios would delete, such as ${paths[0]}. Use another --kind-name.`,
    );
  if (!(await removeObjects(client, paths)))
    throw new SetupError(`The kind cluster ${name} could not be cleaned. Delete it with: ${deletion}`);
  await untilNamespacesAreGone(client, baselineNamespaces);
}
