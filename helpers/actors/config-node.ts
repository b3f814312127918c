import { applyObject } from '../kube/apply.js';
import { ignoreNotFound, type KubeClient } from '../kube/client.js';
import { clusterKind } from '../kube/kinds.js';

const configNodes = clusterKind('machineconfiguration.openshift.io/v1', 'MachineConfigNode');

/**
 * Where a cluster serves MachineConfigNodes, a real daemon repeats its failure there, and a controller may read it
 * from either place. An empty reason means that the node is well.
 */
export async function reportOnConfigNode(
  client: KubeClient,
  { name, pool, config }: { name: string; pool?: string; config?: string },
  message: string,
): Promise<void> {
  const spec = { node: { name }, pool: { name: pool }, configVersion: { desired: config } };
  const lastTransitionTime = new Date().toISOString().replace(/\.\d+/, '');
  const status = message ? 'True' : 'False';
  const conditions = [{ type: 'NodeDegraded', status, reason: 'NodeDegraded', message, lastTransitionTime }];
  await applyObject(client, { metadata: { name }, spec }, configNodes)
    .then(() => client.patch(configNodes, name, { status: { conditions } }, 'status'))
    .catch(ignoreNotFound);
}
