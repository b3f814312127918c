import type { EventOf } from '../../../helpers/history/events.js';
import { append, type Change, type History, succeeded } from '../../../helpers/history/history.js';

/** The evictions and deletions of pods that the API server carried out, by anyone. */
export function removals(history: History): EventOf<'request'>[] {
  return history
    .of('request')
    .filter(
      (request) =>
        request.resource === 'pods' &&
        succeeded(request) &&
        (request.rv ?? 0) <= history.lastVersion &&
        (request.subresource === 'eviction' || request.verb === 'delete' || request.verb === 'deletecollection'),
    );
}

export const beginsToLeave = ({ before, after }: Change<'Pod'>): boolean =>
  before?.terminating === false && (after?.terminating ?? true);

export interface Departure {
  /** The change with which the pod began to leave. */
  change: Change<'Pod'>;
  node: string;
  /** The controller's requests to remove it. There is at least one. */
  requests: EventOf<'request'>[];
  /** Its kubelet has ended it. */
  ended: boolean;
}

/**
 * The running pods that left on the controller's word. The reply to an eviction names no version, so a pod that anyone
 * else asked to leave, or that shares its name with another that left, is passed over.
 */
export function departures(history: History): Departure[] {
  const byPod = new Map<string, EventOf<'request'>[]>();
  for (const request of removals(history)) append(byPod, request.key ?? '', request);
  return [...byPod].flatMap(([key, all]) => {
    const [change, namesake] = history.changesOf('Pod', key).filter((step) => beginsToLeave(step) && step.before?.node);
    const requests = all.filter(({ actor, harness }) => actor === 'controller' && !harness);
    const others = all.filter((request) => !requests.includes(request));
    const node = change?.before?.node;
    if (!node || namesake || change.before?.finished || requests.length === 0) return [];
    return others.every(({ actor }) => actor === 'kubelet')
      ? [{ change, node, requests, ended: others.length > 0 }]
      : [];
  });
}
