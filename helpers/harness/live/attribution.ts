// On a live cluster no proxy names the author of a change, so it is inferred from who owns the fields that changed.
import type { EventOf } from '../../history/events.js';
import type { Facts, KindName, NodeFacts } from '../../history/facts.js';
import { changedFacts } from '../../history/narrate.js';
import { nodes, pods } from '../../kube/kinds.js';
import { keyOf, type KubeObject, type Node, type Pod, versionOf } from '../../kube/objects.js';
import { recordedKinds } from '../../openshift/extract.js';
import { machines, pools } from '../../openshift/kinds.js';
import { annotation, imageAnnotation } from '../../openshift/names.js';
import { awaitsAcknowledgement } from '../../openshift/pools.js';
import type { Recording } from '../recording.js';
import { controllerRestarts } from './controller-pods.js';
import { othersHadCause, PodDeletions } from './deletions.js';

type Inference = Pick<EventOf<'request'>, 'actor'> & Partial<Pick<EventOf<'request'>, 'verb' | 'subresource'>>;

const someone: Inference = { actor: 'someone' };

function managersOf({ metadata }: KubeObject, ...path: string[]): string[] {
  const owns = (fields: unknown): boolean =>
    path.reduce((inner, step) => (inner as Record<string, unknown> | undefined)?.[`f:${step}`], fields) !== undefined;
  return (metadata.managedFields ?? []).filter(({ fieldsV1 }) => owns(fieldsV1)).map(({ manager }) => manager);
}

const isAsking = (node: NodeFacts | undefined, verb: string): boolean =>
  node !== undefined && awaitsAcknowledgement(node) && node.desiredDrain?.startsWith(verb) === true;

function nodeAuthor({ recorder }: Recording, node: Node, before: NodeFacts, after: NodeFacts): Inference {
  // The controller is whoever writes the pools' status.
  const controllers = [...recorder.objects(pools).values()].flatMap((pool) => managersOf(pool, 'status', 'conditions'));
  const byOwner = (...path: string[]): Inference =>
    managersOf(node, ...path).some((manager) => controllers.includes(manager)) ? { actor: 'controller' } : someone;
  const changed = new Set(changedFacts(before, after).map(([name]) => name));
  if (['state', 'currentConfig', 'currentImage', 'desiredDrain'].some((name) => changed.has(name)))
    return { actor: 'daemon' };
  const own = (['lastAppliedDrain', 'desiredConfig'] as const).find((name) => changed.has(name));
  if (own) return byOwner('metadata', 'annotations', annotation[own]);
  // A field that is removed has no owner.
  if (changed.has('desiredImage'))
    return byOwner(
      'metadata',
      'annotations',
      after.desiredImage ? imageAnnotation.desiredImage : annotation.desiredConfig,
    );
  if (!changed.has('unschedulable')) return someone;
  return after.unschedulable
    ? byOwner('spec', 'unschedulable')
    : isAsking(before, 'uncordon')
      ? { actor: 'controller' }
      : someone;
}

function podAuthor(
  { recorder }: Recording,
  pod: Pod,
  before: Facts<'Pod'>,
  after: Facts<'Pod'> | undefined,
): Inference {
  if (before.terminating || after?.terminating === false || !isAsking(recorder.get('Node', before.node ?? ''), 'drain'))
    return someone;
  const evicted = pod.status?.conditions?.some(({ reason }) => reason === 'EvictionByEvictionAPI');
  if (evicted) return { actor: 'controller', verb: 'create', subresource: 'eviction' };
  // Their own controllers replace DaemonSet and mirror pods all through an upgrade, on draining nodes too.
  return before.type === 'workload' ? { actor: 'controller', verb: 'delete' } : someone;
}

function authorOf(
  recording: Recording,
  kind: KindName,
  object: KubeObject,
  before: Facts,
  after: Facts | undefined,
): Inference {
  if (kind === 'Node' && after) return nodeAuthor(recording, object, before as NodeFacts, after as NodeFacts);
  if (kind === 'Pod')
    return podAuthor(recording, object as Pod, before as Facts<'Pod'>, after as Facts<'Pod'> | undefined);
  if (kind === 'MachineConfigPool')
    return changedFacts(before, after).some(([name]) => /^(target|current|observedGeneration)$|Count$/.test(name))
      ? { actor: 'controller' }
      : someone;
  if (kind !== 'Machine') return someone;
  const [old, now] = [before, after] as (Facts<'Machine'> | undefined)[];
  if (!old?.windows || old.deleting || now?.deleting === false) return someone;
  return othersHadCause(recording.recorder, old, versionOf(object)) ? someone : { actor: 'windows', verb: 'delete' };
}

/** Adds to a live history what the lab's proxy and fake hosts would: authors, boots, shutdowns and crashes. */
export function inferFromChanges(recording: Recording): void {
  const { recorder, history } = recording;
  const onHost = (
    node: string,
    object: KubeObject,
    event: Pick<EventOf<'host'>, 'what' | 'detail' | 'effect' | 'os'>,
  ): void => history.record({ type: 'host', node, rv: versionOf(object), ...event });

  const podDeletions = new PodDeletions();
  recorder.onFactChange((kind, object, before, after) => {
    if (kind === 'Node' && !before && recorder.listed)
      onHost(keyOf(object), object, { what: 'boot', detail: 'joined', os: 'rhcos' });
    const { actor, ...request } = before ? authorOf(recording, kind, object, before, after) : someone;
    if (actor === someone.actor) return;
    const resource = recordedKinds[kind].kind.plural;
    const blame = (): void =>
      history.record({
        type: 'request',
        actor,
        inferred: true,
        verb: 'patch',
        resource,
        key: keyOf(object),
        status: 200,
        rv: versionOf(object),
        ...request,
      });
    if (kind === 'Pod' && request.verb === 'delete') podDeletions.add((before as Facts<'Pod'>).node ?? '', blame);
    else blame();
  });

  const bootIds = new Map<string, string | undefined>();
  recorder.on(nodes, (node) => {
    const [name, bootId] = [keyOf(node), node.status?.nodeInfo?.bootID];
    // Outside an update, a reboot is as likely the cloud's doing.
    if (bootIds.get(name) && bootIds.get(name) !== bootId && recorder.get('Node', name)?.state === 'Working')
      onHost(name, node, { what: 'boot', detail: 'has a new boot id', effect: 'reboot' });
    bootIds.set(name, bootId);
  });

  const leaving = new Set<string>();
  recorder.on(machines, (machine) => {
    const node = machine.status?.nodeRef?.name ?? '';
    if (!machine.metadata.deletionTimestamp || leaving.has(node) || !recorder.get('Node', node)) return;
    leaving.add(node);
    onHost(node, machine, { what: 'shutdown', detail: 'its Machine is being deleted' });
  });

  const restarts = new Map<string, number>();
  recorder.on(pods, (pod) => {
    const count = controllerRestarts(pod);
    if (count === undefined) return;
    if (count > (restarts.get(keyOf(pod)) ?? Infinity))
      history.record({
        type: 'process',
        role: 'controller',
        what: 'exited',
        detail: 'a restart of its container',
        rv: versionOf(pod),
      });
    restarts.set(keyOf(pod), count);
  });
}
