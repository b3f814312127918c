import type { Kind } from '../../../helpers/kube/kinds.js';
import type { KubeObject } from '../../../helpers/kube/objects.js';

/** Asks for a node's drain for as long as it exists. It has the node's name. */
export interface NodeDrain extends KubeObject {
  status?: { phase?: 'Admitted' | 'Drained' };
}

export interface DrainPolicy extends KubeObject {
  spec: { maxUnavailable: number | string };
}

const apiVersion = 'drain.nlc.invalid/v1';
export const nodeDrains: Kind<NodeDrain> = { apiVersion, kind: 'NodeDrain', plural: 'nodedrains', namespaced: false };
export const policies: Kind<DrainPolicy> = {
  apiVersion,
  kind: 'DrainPolicy',
  plural: 'drainpolicies',
  namespaced: false,
};

export const finalizer = 'drain.nlc.invalid/restore';
export const drainTaint = { key: 'drain.reference.invalid/draining', effect: 'NoSchedule' };

export const isOurs = ({ metadata }: NodeDrain): boolean => metadata.finalizers?.includes(finalizer) === true;
export const isDeleted = ({ metadata }: NodeDrain): boolean => metadata.deletionTimestamp !== undefined;
