// A style that cordons a node in the write that targets it, and marks that cordon as its own.
import { ignoreNotFound } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import type { Api } from '../api.js';
import { isAtRest } from './membership.js';

const mark = 'reference.nlc.invalid/early-cordon';

export const withEarlyCordon = (annotations: Record<string, string>): object => ({
  metadata: { annotations: { ...annotations, [mark]: 'true' } },
  spec: { unschedulable: true },
});

export const earlyCordonLifted = { metadata: { annotations: { [mark]: 'false' } }, spec: { unschedulable: null } };

/** An update that needs no drain ends with no request to uncordon. */
export async function liftEarlyCordon(api: Api, node: Node): Promise<void> {
  if (node.metadata.annotations?.[mark] === 'true' && isAtRest(node))
    await api.write(nodes, node, earlyCordonLifted).catch(ignoreNotFound);
}
