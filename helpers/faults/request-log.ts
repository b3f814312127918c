import type { EventOf } from '../history/events.js';
import type { OwnFacts } from '../history/own-facts.js';
import { PrivateKeys } from '../history/private-keys.js';
import type { HistoryWriter } from '../history/writer.js';
import type { Metadata } from '../kube/objects.js';
import { isWrite, type RequestInfo, requestKey, requestObjectPath } from '../kube/request-info.js';
import { kindOfResource } from '../openshift/extract.js';
import { privateKeySecret } from '../openshift/names.js';
import { InFlight } from '../system/in-flight.js';

export interface LoggedRequest extends Pick<EventOf<'request'>, 'actor' | 'harness' | 'status' | 'fault'> {
  info: RequestInfo;
  /** Called only when the reply matters, since parsing a large one is slow. */
  reply?: () => unknown;
}

/** Every request of the target, and every write of the harness, passes through here. */
export class RequestLog {
  readonly writes = new InFlight();
  /** The paths of all objects that were created, so that the cluster can be handed on clean. */
  readonly created = new Set<string>();
  /** Such as `namespaces`, if one of them was deleted. */
  readonly deletedResources = new Set<string>();
  /** What the target's writes have added to etcd. Deleting the objects does not give it back. */
  storedBytes = 0;
  readonly privateKeys = new PrivateKeys();
  private closed = false;

  constructor(
    readonly history: HistoryWriter,
    readonly ownFacts: readonly OwnFacts[] = [],
  ) {}

  /** Returns the version in the reply, if the request is one that histories keep. */
  record({ info, reply, ...request }: LoggedRequest): number | undefined {
    const { verb, resource, subresource, query } = info;
    const succeeded = request.status !== undefined && request.status < 300;
    if (succeeded && verb.startsWith('delete') && !query.has('dryRun')) this.deletedResources.add(resource);
    const watched = kindOfResource(resource) !== undefined || this.ownFacts.some(({ plural }) => plural === resource);
    const recorded = watched && !query.has('dryRun') && (isWrite(verb) || !request.harness);
    const created = request.status === 201 && !subresource;
    if (!recorded && !created && !request.fault) return undefined;
    const metadata = succeeded ? (reply?.() as { metadata?: Partial<Metadata> } | undefined)?.metadata : undefined;
    const name = info.name ?? metadata?.name;
    if (created && name) this.created.add(requestObjectPath({ ...info, name }));
    if (!recorded && !request.fault) return undefined;
    const rv = metadata?.resourceVersion ? Number(metadata.resourceVersion) : undefined;
    const key = requestKey({ namespace: info.namespace, name });
    const fieldSelector = query.get('fieldSelector') ?? undefined;
    this.history.record({ type: 'request', ...request, verb, resource, subresource, key, fieldSelector, rv });
    return rv;
  }

  /** Records a write of the target, to any kind, that carries a private key out of its Secret. */
  inspect(actor: string, info: RequestInfo, body: Buffer | string): void {
    const key = requestKey(info);
    if ((info.resource === 'secrets' && key === privateKeySecret) || !this.privateKeys.areIn(body)) return;
    const place = key
      ? `${info.resource} ${key}`
      : `new ${info.resource}${info.namespace ? ` in ${info.namespace}` : ''}`;
    this.history.record({ type: 'leak', actor, place });
  }

  assertOpen(): void {
    if (this.closed) throw new Error('the scenario is over');
  }

  /** Refuses new requests, and waits for the writes that are under way. */
  async close(): Promise<void> {
    this.closed = true;
    await this.writes.settled();
  }
}
