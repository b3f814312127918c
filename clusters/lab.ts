// The clusters that nlc makes for itself, which together are called the lab.
import type { Need } from '../helpers/harness/env.js';
import { isCrd } from '../helpers/harness/shipped/manifests.js';
import type { Shipment } from '../helpers/harness/shipped/shipment.js';
import type { Kind } from '../helpers/kube/kinds.js';
import type { Certificate } from '../helpers/system/certificate.js';
import type { Scratch } from '../helpers/system/scratch.js';
import type { ClusterProvider } from './cluster.js';
import { checkCrds, takeCrds } from './crds.js';
import { findKind } from './kind/kind-command.js';
import { kindCluster, kindNeeds, type KindOptions } from './kind/provider.js';
import { ensureAssets, findAssets } from './local/assets.js';
import { localClusters, localNeeds } from './local/provider.js';
import type { CrdSources } from './prepare.js';

export interface LabChoice extends KindOptions {
  cluster: string;
  assets?: string;
  crds?: string;
  jobs?: number;
}

export interface LabSupplies {
  scratch: Scratch;
  certificate: Promise<Certificate>;
  /** Custom kinds to serve beside the protocol's. */
  extraKinds: Kind[];
  /** What the roles ship. */
  shipments?: Shipment[];
  say(this: void, line: string): void;
}

/** What is known of a provider before anything is installed or started for it. */
export interface Lab {
  abilities: readonly Need[];
  mostClusters: number;
  /** Finds what the user can correct. */
  assertUsable(): Promise<unknown>;
  provider(supplies: LabSupplies): Promise<ClusterProvider>;
}

export const crdSources = (
  folder: string | undefined,
  extraKinds: Kind[] = [],
  shipments: Shipment[] = [],
): CrdSources => ({
  extraKinds,
  shipped: shipments.flatMap(({ manifests = [] }) => manifests.filter(isCrd)),
  real: folder ? takeCrds(folder) : [],
});

export const needsRbac = (shipments: Shipment[] = []): boolean =>
  shipments.some(({ serviceAccount }) => serviceAccount);

export function labFor(choice: LabChoice): Lab {
  const { cluster, assets, crds } = choice;
  if (cluster === 'kind')
    return {
      abilities: kindNeeds,
      // Each takes a minute and a gigabyte, so there are more only on request.
      mostClusters: choice.kindName ? 1 : (choice.jobs ?? 1),
      assertUsable: async () => [checkCrds(crds), await findKind()],
      provider: async ({ scratch, extraKinds, shipments }) =>
        kindCluster(await findKind(), scratch, crdSources(crds, extraKinds, shipments), choice),
    };
  return {
    abilities: localNeeds,
    mostClusters: Infinity,
    assertUsable: () => Promise.resolve([checkCrds(crds), findAssets(assets)]),
    provider: async ({ scratch, certificate, extraKinds, shipments, say }) =>
      localClusters(
        await ensureAssets(assets, say),
        scratch,
        await certificate,
        crdSources(crds, extraKinds, shipments),
        { authorizes: needsRbac(shipments) },
      ),
  };
}
