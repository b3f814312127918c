// What a role may do, and what it tried. These explain verdicts, and decide none.
import { z } from 'zod';
import { stamp, text } from './event-fields.js';

const names = z.array(z.string());

const grantedRule = z.object({
  /** Such as `ClusterRole drainer`. */
  source: z.string(),
  /** Absent when it holds in the whole cluster. */
  namespace: text,
  apiGroups: names,
  resources: names,
  verbs: names,
  resourceNames: names.optional(),
});
export type GrantedRule = z.infer<typeof grantedRule>;

/** A role of the target is about to start. */
export const grantEvent = z.object({
  ...stamp,
  type: z.literal('grant'),
  actor: z.string(),
  /** `NAMESPACE/NAME`. A role with none has every right. */
  serviceAccount: text,
  /** Without those that every account has. */
  rules: z.array(grantedRule),
});

const access = z.object({
  verb: z.string(),
  group: z.string(),
  /** With its subresource, as in a rule. */
  resource: z.string(),
  namespace: text,
  /** Only where a rule of the role names it. */
  name: text,
});
export type Access = z.infer<typeof access>;

/** The first request of a service account that needed this right. */
export const accessEvent = access.extend({
  ...stamp,
  type: z.literal('access'),
  actor: z.string(),
  /** The API server's authorizer refused it. */
  denied: z.boolean().optional(),
});

/** Such as `create pods/eviction`, or `get leases.coordination.k8s.io in kube-system`. */
export function describeAccess({ verb, group, resource, namespace, name }: Access): string {
  const [plural, ...sub] = resource.split('/');
  const what = [[plural, group].filter(Boolean).join('.'), ...sub].join('/');
  return [verb, what, name, namespace && `in ${namespace}`].filter(Boolean).join(' ');
}
