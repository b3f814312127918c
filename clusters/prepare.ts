import { refusal } from '../helpers/harness/shipped/manifests.js';
import type { ShippedObject } from '../helpers/harness/shipped/shipment.js';
import { calledPort, conversionOf } from '../helpers/harness/shipped/webhook-services.js';
import { applyObject } from '../helpers/kube/apply.js';
import type { KubeClient } from '../helpers/kube/client.js';
import { crds, type Kind, namespaces, nodes } from '../helpers/kube/kinds.js';
import { type AnyObject, type Condition, versionOf } from '../helpers/kube/objects.js';
import { kubernetesVersion } from '../helpers/kube/typed.js';
import { pools, protocolKinds } from '../helpers/openshift/kinds.js';
import { poll } from '../helpers/system/poll.js';
import { messageOf, SetupError } from '../helpers/system/setup-error.js';
import { openCrd } from './crds.js';

export interface CrdSources {
  /** What the target needs beyond the protocol's kinds. */
  extraKinds: Kind[];
  /** These take the place of the generated definitions. */
  real: AnyObject[];
  /** Those of the target's manifests. `real` ones take their place too. */
  shipped?: ShippedObject[];
}

interface CrdView {
  spec: { group: string; names: { plural: string }; versions: { name: string; storage: boolean }[] };
  status?: { conditions?: Condition[] | null };
}

const pace = { everyMs: 25, forMs: 60_000 };

async function install(client: KubeClient, { file, object: definition }: ShippedObject): Promise<void> {
  const { name } = definition.metadata;
  // A scenario turns the conversion webhook on for as long as its role runs.
  const unconverted = calledPort(conversionOf(definition)?.webhook) && {
    spec: { ...(definition.spec as object), conversion: undefined },
  };
  await applyObject(client, { ...definition, ...unconverted, status: undefined }, crds).catch((error: unknown) => {
    if (file) throw refusal({ file, object: definition }, error);
    throw new SetupError(`The API server refused the definition of ${name}: ${messageOf(error)}`);
  });
  // The API server delays every create by 2 s while a definition is less than 5 s old, so it is backdated.
  const backdate = (crd: AnyObject): void => {
    const established = (crd as unknown as CrdView).status?.conditions?.find(({ type }) => type === 'Established');
    if (established?.status !== 'True') throw new Error(`${name} is not established`);
    established.lastTransitionTime = '2020-01-01T00:00:00Z';
  };
  const { spec } = (await poll(() => client.update(crds, name, backdate, 'status'), pace)) as unknown as CrdView;
  // A watch is refused until the server's cache of the kind is ready, and so is this list.
  const path = `/apis/${spec.group}/${spec.versions.find(({ storage }) => storage)?.name}/${spec.names.plural}`;
  await poll(() => client.send('GET', `${path}?resourceVersion=0`), pace);
}

/** Histories order changes across kinds by version, which holds only if all kinds are kept in one etcd. */
export async function verifySharedVersions(client: KubeClient, kinds: Kind[] = [pools, nodes]): Promise<void> {
  const version = async (kind: Kind): Promise<number> => versionOf(await client.listMetadata(kind, { limit: '1' }));
  // It only reads: a list from another store does not fall between two lists from this one.
  let before = await version(namespaces);
  for (const kind of kinds) {
    const [own, after] = [await version(kind), await version(namespaces)];
    if (!(before >= 1 && own >= before && after >= own))
      throw new SetupError(
        `This cluster keeps ${kind.plural} and namespaces in separate stores, so changes cannot be ordered. Use --cluster local.`,
      );
    before = after;
  }
}

/** Makes a bare cluster serve the protocol, and returns its Kubernetes version. */
export async function installCrds(client: KubeClient, { extraKinds, real, shipped = [] }: CrdSources): Promise<string> {
  const unfiled = (object: AnyObject): ShippedObject => ({ file: '', object });
  const definitions = [
    ...[...extraKinds, ...protocolKinds].map(openCrd).map(unfiled),
    ...shipped,
    ...real.map(unfiled),
  ];
  const byName = new Map(definitions.map((definition) => [definition.object.metadata.name, definition]));
  await Promise.all([...byName.values()].map((definition) => install(client, definition)));
  await verifySharedVersions(client);
  return kubernetesVersion(client.connection);
}
