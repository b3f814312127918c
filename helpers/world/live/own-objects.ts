// What a live run creates beside its pool and its MachineSet. The dry runs before it send the same.
import { randomBytes } from 'node:crypto';
import { liveNamespace } from '../../harness/live/journal.js';
import type { AnyObject, DisruptionBudget, Labels, Pod } from '../../kube/objects.js';
import { nodeRoleLabel } from '../../openshift/names.js';

export type RefusedWrite = 'cordon' | 'uncordon';

export const refusalAnnotation = 'nlc.invalid/refuse';

export const uniqueName = (prefix: string): string => `${prefix}-${randomBytes(3).toString('hex')}`;

const securityContext = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

export function ownPod(name: string, labels: Labels, nodeName: string, image: string): Pod {
  return {
    metadata: { name, namespace: liveNamespace, labels },
    spec: {
      nodeName,
      containers: [{ name: 'main', image, command: ['sleep', 'infinity'], securityContext }],
      tolerations: [{ operator: 'Exists' }],
      terminationGracePeriodSeconds: 5,
      automountServiceAccountToken: false,
    },
  };
}

export function ownBudget(name: string, matchLabels: Labels, minAvailable: number): DisruptionBudget {
  return { metadata: { name, namespace: liveNamespace }, spec: { minAvailable, selector: { matchLabels } } };
}

const cordoned = (object: string): string => `(has(${object}.spec.unschedulable) && ${object}.spec.unschedulable)`;
const annotated = (object: string, value: string): string =>
  `${object}.metadata.?annotations[?'${refusalAnnotation}'].orValue('') == '${value}'`;

/**
 * Refuses one write to one node of the pool, while the node is annotated with that write. It also refuses the
 * annotation that holds its own name, by which a dry run can show that it is in force.
 */
export function refusalPolicy(name: string, pool: string, node: string, write: RefusedWrite): AnyObject {
  const [on, off] = write === 'cordon' ? ['object', 'oldObject'] : ['oldObject', 'object'];
  const expression = `!(${annotated('object', name)}) && !(${annotated('oldObject', write)} && ${cordoned(on)} && !${cordoned(off)})`;
  return {
    metadata: { name },
    spec: {
      failurePolicy: 'Ignore',
      matchConstraints: {
        objectSelector: { matchLabels: { [nodeRoleLabel(pool)]: '' } },
        resourceRules: [
          { apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['nodes'], resourceNames: [node] },
        ],
      },
      validations: [{ expression, message: 'refused by a conformance test', reason: 'Forbidden' }],
    },
  };
}

export const refusalBinding = (name: string): AnyObject => ({
  metadata: { name },
  spec: { policyName: name, validationActions: ['Deny'] },
});
