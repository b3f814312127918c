// What to try for the common causes of a verdict that did not pass.
import type { EventOf, Role } from '../history/events.js';
import type { History } from '../history/history.js';
import { seconds } from '../history/narrate.js';
import type { Refused } from './refused.js';

// A target that reads again after a conflict does not meet this many on one kind of write.
const manyConflicts = 100;

const wrongBody = 'Correct the body of the request, by what the server says of it.';
const byStatus: Record<number, string> = {
  400: wrongBody,
  403: "Grant the right that the server names to the role's ServiceAccount.",
  404: 'The API server serves no such path. Correct the path, or list a custom kind under kinds in the target file.',
  405: 'That path does not take this method. Correct one of the two.',
  415: 'Send a Content-Type that the server takes, such as application/merge-patch+json for a patch.',
  422: wrongBody,
};

export function remedyFor({ status, suspect, count, request }: Refused): string | undefined {
  if (status === 409 && count >= manyConflicts) return 'Read the object again after a conflict, and then write.';
  if (!suspect) return undefined;
  if (status === 404 && /^(POST|CREATE) .*(pods|evict)/i.test(request))
    return 'An eviction is a POST to /api/v1/namespaces/NAMESPACE/pods/NAME/eviction. Correct the path.';
  return byStatus[status];
}

export const remedyForExits = (role: Role): string => `Read why the ${role} exited at the end of its log.`;

export const remedyForSilence = (role: Role): string =>
  `Check that the ${role} connects with the kubeconfig in $KUBECONFIG or \${kubeconfig}, and that it waits for nothing that the lab lacks.`;

/** No pool was ever given a config, which nearly every scenario begins with. */
function renderedNothing(history: History): boolean {
  const pools = history.changesOf('MachineConfigPool');
  return pools.length > 0 && pools.every(({ after }) => !after?.target) && history.of('facts').length === 0;
}

export function remedyForExpiry(history: History, { busy, held }: EventOf<'expiry'>): string | undefined {
  if (busy) return 'Run with a lower --jobs, or on a machine with less load.';
  if (held.length > 0) return undefined;
  const { header } = history;
  if (header.roles.controller?.playedBy === 'target' && renderedNothing(history))
    return 'The controller rendered no config for any pool. If it only drains, write `extends: openshift-drainer` in its target file (docs/dialects.md). If it is only slow, raise timing.progress there.';
  const setting = header.cluster.kind === 'existing' ? '--progress' : 'timing.progress in the target file';
  return `If the target is only slow, raise ${setting}. The limit here was ${seconds(header.timing.progressMs)}.`;
}

export const remedyForUnfiredFault =
  'The target never made the request that the fault waited for. Compare what it did with docs/protocol.md.';

export const remedyForCutOff = 'The run was interrupted or killed here. Run the scenario again.';
