// Applies a target's manifests, for one scenario.
import { discoverKind } from '../../kube/apply.js';
import { ApiError, hasStatus, type KubeClient } from '../../kube/client.js';
import {
  admissionBindings,
  clusterKind,
  collectionPath,
  crds,
  isCustom,
  type Kind,
  namespaces,
  objectPath,
} from '../../kube/kinds.js';
import { type AnyObject, keyOf } from '../../kube/objects.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { groupOf, type ShippedObject } from './shipment.js';

/** These would run a container, or send part of the API to one. The server only checks them. */
const neverStored = ['Pod', 'ReplicaSet', 'ReplicationController', 'StatefulSet', 'Job', 'CronJob', 'APIService'];
const workloads = ['Deployment', 'DaemonSet'];

export const isCrd = ({ object }: ShippedObject): boolean => object.kind === crds.kind;

/** They judge the writes of others, so they come last and go first. */
export const isAdmission = ({ object }: ShippedObject): boolean => groupOf(object) === 'admissionregistration.k8s.io';

export function refusal({ file, object }: ShippedObject, error: unknown): SetupError {
  const reason = messageOf(error).replace(/^[A-Z]+ \S+: \d+ /, '');
  return new SetupError(`${file}: the API server refused the ${object.kind} ${object.metadata.name}: ${reason}`);
}

const ownLabel = 'nlc.invalid/manifest';
// What a scenario that broke off has left of these would grant rights to the next one, or call a webhook that is gone.
const lasting = [
  ...['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'].map((kind) =>
    clusterKind('admissionregistration.k8s.io/v1', kind),
  ),
  admissionBindings,
  ...['ClusterRoleBinding', 'RoleBinding', 'ClusterRole', 'Role'].map((kind) =>
    clusterKind('rbac.authorization.k8s.io/v1', kind),
  ),
];

/** The paths of such objects, in a cluster that is used again. */
export async function leftoversOfManifests(client: KubeClient): Promise<string[]> {
  const pathsOf = async (kind: Kind): Promise<string[]> =>
    (await client.all(kind, { labelSelector: ownLabel })).map((object) => objectPath(kind, keyOf(object)));
  return (await Promise.all(lasting.map(pathsOf))).flat();
}

export interface InstallTarget {
  /** The user made it. A Deployment would really get pods there, and an object that exists may be the user's. */
  isShared: boolean;
  /** The paths of what this scenario has created. */
  created: ReadonlySet<string>;
}

export class Installer {
  private readonly kinds = new Map<string, Kind>();
  private readonly namespaces = new Set<string>();

  constructor(
    private readonly client: KubeClient,
    private readonly cluster: InstallTarget,
  ) {}

  /** Namespaces first. nlc issues certificates itself, so cert-manager's objects are left out. */
  async applyAll(manifests: ShippedObject[]): Promise<void> {
    const rank = ({ object }: ShippedObject): number => ['ServiceAccount', 'Namespace'].indexOf(object.kind ?? '');
    for (const manifest of manifests.toSorted((a, b) => rank(b) - rank(a)))
      if (groupOf(manifest.object) !== 'cert-manager.io') await this.apply(manifest);
  }

  /** Returns the object's path. */
  async apply(manifest: ShippedObject): Promise<string> {
    const kind = await this.kindOf(manifest);
    const namespace = kind.namespaced ? (manifest.object.metadata.namespace ?? 'default') : undefined;
    const object = { ...manifest.object, metadata: { ...manifest.object.metadata, namespace } };
    const onlyChecked =
      !isCustom(kind) && [...neverStored, ...(this.cluster.isShared ? workloads : [])].includes(kind.kind);
    try {
      if (namespace && !this.namespaces.has(namespace)) await this.write(namespaces, { metadata: { name: namespace } });
      if (namespace) this.namespaces.add(namespace);
      await this.write(kind, object, onlyChecked);
      return objectPath(kind, keyOf(object));
    } catch (error) {
      throw hasStatus(error, 400, 403, 404, 409, 413, 422, 500) ? refusal(manifest, error) : error;
    }
  }

  /** A misspelt field is refused, as under kubectl. */
  private async write(kind: Kind, object: AnyObject, dryRun = false): Promise<void> {
    const query = `?fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, ...object };
    const labelled = {
      ...body,
      metadata: { ...object.metadata, labels: { ...object.metadata.labels, [ownLabel]: '' } },
    };
    const path = objectPath(kind, keyOf(object));
    try {
      await this.client.send('POST', collectionPath(kind, object.metadata.namespace) + query, labelled);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      if (!dryRun && (await this.isUsers(kind, object, path)))
        throw new ApiError(409, "it is in this cluster already, and is not nlc's to change. Use another --kind-name.");
      await this.client.send('PATCH', path + query, body);
    }
  }

  private async isUsers(kind: Kind, object: AnyObject, path: string): Promise<boolean> {
    const isEverywhere =
      kind.kind === namespaces.kind || (kind.kind === 'ServiceAccount' && object.metadata.name === 'default');
    if (!this.cluster.isShared || isEverywhere || this.cluster.created.has(decodeURIComponent(path))) return false;
    return (await this.client.get(kind, keyOf(object))).metadata.labels?.[ownLabel] === undefined;
  }

  private async kindOf({ file, object: { apiVersion = '', kind = '' } }: ShippedObject): Promise<Kind> {
    const name = `${kind} ${apiVersion}`;
    const found =
      this.kinds.get(name) ??
      (await discoverKind(this.client, apiVersion, kind).catch((error: unknown) => {
        throw new SetupError(`${file}: ${messageOf(error)}. Add its CRD to the manifests, or list it under kinds.`);
      }));
    this.kinds.set(name, found);
    return found;
  }
}
