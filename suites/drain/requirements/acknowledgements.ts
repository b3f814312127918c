import type { EventOf } from '../../../helpers/history/events.js';
import type { NodeFacts } from '../../../helpers/history/facts.js';
import { selects } from '../../../helpers/kube/selectors.js';
import { append, type Change, type History, lastUpTo, madeBy, succeeded } from '../../../helpers/history/history.js';
import { pairedByOrder } from './dialect-acknowledgements.js';
import type { Moment } from './episodes.js';

export interface Acknowledgement {
  node: string;
  change: Moment;
  /** The node as the acknowledgement left it. */
  facts: NodeFacts;
  request: Moment | undefined;
  /** The node's changes after the request, up to the acknowledgement. */
  between: Change<'Node'>[];
}

export function acknowledgements(history: History, verb: 'drain' | 'uncordon'): Acknowledgement[] {
  const { dialect } = history.header;
  if (dialect)
    return pairedByOrder(history, dialect, verb).flatMap(([change, request]) => {
      const { key: node, rv } = change;
      const facts = history.at(rv).get('Node', node);
      const between = history.changesOf('Node', node).filter((step) => step.rv > request.rv && step.rv <= rv);
      return facts ? { node, change, facts, request, between } : [];
    });
  return history.changesOf('Node').flatMap((change) => {
    const { key: node, before, after: facts } = change;
    const value = facts?.lastAppliedDrain;
    if (!facts || !value?.startsWith(`${verb}-`) || value === before?.lastAppliedDrain || !madeBy(change, 'controller'))
      return [];
    const earlier = history.changesOf('Node', node).filter(({ rv }) => rv <= change.rv);
    const request = earlier.findLast(
      (step) => step.after?.desiredDrain === value && step.before?.desiredDrain !== value,
    );
    return [{ node, change, facts, request, between: earlier.filter(({ rv }) => rv > (request?.rv ?? 0)) }];
  });
}

export const changesCordon = ({ before, after }: Change<'Node'>): boolean =>
  before !== undefined && after !== undefined && before.unschedulable !== after.unschedulable;

/** The controller's requests whose answer reached it. */
export function answeredRequests(history: History, resource: string): (EventOf<'request'> & { rv: number })[] {
  return history
    .of('request')
    .filter(
      (request): request is EventOf<'request'> & { rv: number } =>
        request.actor === 'controller' &&
        request.resource === resource &&
        request.rv !== undefined &&
        succeeded(request) &&
        request.fault?.effect !== 'timeout-after-commit',
    );
}

/** Whether a list's field selector leaves in an object with these fields. Other fields are taken to fit. */
export function listShows({ verb, fieldSelector = '' }: EventOf<'request'>, fields: Record<string, string>): boolean {
  const fits = (term: string): boolean => {
    const [, field = '', operator, value] = /^(.*?)(!=|==?)(.*)$/.exec(term) ?? [];
    return !Object.hasOwn(fields, field) || (fields[field] === value) === (operator !== '!=');
  };
  return verb === 'list' && fieldSelector.split(',').every(fits);
}

/**
 * Whether the controller was shown the cordon in the requested state, by a live read or a write's reply, and another
 * writer changed it afterwards. Every known implementation loses that race.
 */
export function lostCordonRace(
  history: History,
  { node, request, between }: Acknowledgement,
  wanted: boolean,
): boolean {
  const flip = between.findLast(changesCordon);
  if (!flip || madeBy(flip, 'controller')) return false;
  return answeredRequests(history, 'nodes').some(
    (answer) =>
      (answer.key === node || listShows(answer, { 'metadata.name': node })) &&
      answer.rv >= (request?.rv ?? 0) &&
      answer.rv < flip.rv &&
      history.at(answer.rv).get('Node', node)?.unschedulable === wanted,
  );
}

/** For an evidence trail: the faults that hit a node's requests, and its cordon changes, since the request. */
export function leadUp(
  history: History,
  { node, change, request, between }: Acknowledgement,
): (EventOf<'request'> | EventOf<'object' | 'facts'> | EventOf<'fault'>)[] {
  const cordon = history.changesOf('Node', node).findLast((step) => step.rv <= change.rv && changesCordon(step));
  const during = (seq: number): boolean => seq > (request?.event.seq ?? 0) && seq < change.event.seq;
  return [
    ...[cordon, request, ...between.filter(changesCordon)].flatMap((step) => step?.event ?? []),
    ...history
      .of('request')
      .filter(({ seq, fault, key, resource }) => fault && during(seq) && (key === node || resource === 'pods'))
      .slice(-3),
    ...history.of('fault').filter(({ id, seq, phase, onWatch }) => {
      const endedBefore = history
        .of('fault')
        .some((other) => other.id === id && other.phase === 'ended' && other.seq < (request?.event.seq ?? 0));
      return phase === 'fired' && onWatch && seq < change.event.seq && !endedBefore;
    }),
  ];
}

/** Returns a look-up of the pods that a drain must remove from a node, each as its last change up to a version. */
export function evictablePods(history: History): (node: string, rv: number) => Change<'Pod'>[] {
  const byNode = new Map<string, string[]>();
  for (const { key, before, after } of history.changesOf('Pod')) {
    if (after?.node && after.node !== before?.node) append(byNode, after.node, key);
  }
  const { namespaces = [], selector } = history.header.dialect?.spares ?? {};
  const isSpared = ({ key, after }: Change<'Pod'>): boolean =>
    namespaces.some((name) => key.startsWith(`${name}/`)) || selects(selector, after?.labels);
  return (node, rv) =>
    (byNode.get(node) ?? [])
      .flatMap((key) => lastUpTo(history.changesOf('Pod', key), rv) ?? [])
      .filter(({ after }) => after?.node === node && after.type === 'workload' && !after.finished)
      .filter((pod) => !isSpared(pod));
}

/** On a live cluster the controller's reads are not seen, so any cordon change by another may have won that race. */
export function mayHaveLostRace(history: History, { between }: Acknowledgement): boolean {
  const flip = between.findLast(changesCordon);
  return history.live && flip !== undefined && !madeBy(flip, 'controller');
}
