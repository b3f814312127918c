import { ignoreNotFound } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import { annotations } from '../../../helpers/openshift/names.js';
import type { Pool } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { isFailing, read } from './membership.js';

/** A node that failed on a config which is no longer wanted is out already, so it takes no room to send it on. */
export async function rescueFailed(api: Api, { spec }: Pool, members: Node[]): Promise<void> {
  const desiredConfig = spec.configuration?.name;
  if ((spec.paused && !has('rescue-when-paused')) || has('strand-degraded-node')) return;
  for (const node of members.filter(isFailing)) {
    if ([desiredConfig, read(node, 'currentConfig')].includes(read(node, 'desiredConfig'))) continue;
    await api.write(nodes, node, { metadata: { annotations: annotations({ desiredConfig }) } }).catch(ignoreNotFound);
    log(`node ${node.metadata.name} has failed, and is sent to ${desiredConfig}`);
  }
}
