import { changedFacts } from '../history/narrate.js';
import { extractOwnFacts, type OwnFacts } from '../history/own-facts.js';
import type { Secrets } from '../history/secrets.js';
import { type KubeObject, versionOf } from '../kube/objects.js';
import { asDryRun, type RequestInfo, requestObjectPath } from '../kube/request-info.js';
import { type ApiRequest, type Connection, openRequest, readBody } from '../kube/transport.js';
import { kindOfResource, recordedKinds } from '../openshift/extract.js';

async function objectFrom(connection: Connection, request: ApiRequest): Promise<KubeObject | undefined> {
  const response = await openRequest(connection, request);
  const body = await readBody(response);
  return response.statusCode === 200 ? (JSON.parse(body.toString()) as KubeObject) : undefined;
}

/** The recorder tells of an extractor that throws. The target's request must not suffer for it. */
function readable(kind: OwnFacts, object: KubeObject, secrets: Secrets): object | null {
  try {
    return extractOwnFacts(kind, object, secrets);
  } catch {
    return null;
  }
}

/** An eviction or a deletion asks for a dry run in its body, and not in its query. */
export function isRehearsedRemoval({ verb, subresource }: RequestInfo, body: Buffer | undefined): boolean {
  if (!body?.includes('"dryRun"') || (verb !== 'delete' && subresource !== 'eviction')) return false;
  try {
    const sent = JSON.parse(body.toString()) as { dryRun?: string[]; deleteOptions?: { dryRun?: string[] } };
    return ((verb === 'delete' ? sent : sent.deleteOptions)?.dryRun?.length ?? 0) > 0;
  } catch {
    return false;
  }
}

/** The facts that a write would change, with their new values. Empty when the server would refuse it. */
export async function factsChangedBy(
  connection: Connection,
  info: RequestInfo,
  write: ApiRequest,
  secrets: Secrets,
  ownFacts: readonly OwnFacts[] = [],
): Promise<Map<string, unknown>> {
  // A deletion that has a body ignores dryRun in its query, and would really happen.
  if (info.verb !== 'patch' && info.verb !== 'update') return new Map();
  const kind = kindOfResource(info.resource);
  const path = asDryRun(write.path);
  const declared = ownFacts.filter(({ plural }) => plural === info.resource);
  const factsOf = (object: KubeObject): object =>
    declared.reduce(
      (all, own) => ({ ...readable(own, object, secrets), ...all }),
      kind ? recordedKinds[kind].extract(object, secrets) : {},
    );
  while (kind ?? declared.length > 0) {
    const before = await objectFrom(connection, { method: 'GET', path: requestObjectPath(info) });
    const after = before && (await objectFrom(connection, { ...write, path }));
    if (!before || !after) break;
    // A dry run answers with the version that it started from. If that is newer, another write came between.
    if (versionOf(before) !== versionOf(after)) continue;
    return new Map(changedFacts(factsOf(before), factsOf(after)));
  }
  return new Map();
}
