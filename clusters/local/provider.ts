import type { Need } from '../../helpers/harness/env.js';
import type { Certificate } from '../../helpers/system/certificate.js';
import type { Scratch } from '../../helpers/system/scratch.js';
import type { ClusterProvider } from '../cluster.js';
import { type CrdSources, installCrds } from '../prepare.js';
import type { Assets } from './assets.js';
import { type PlaneOptions, startControlPlane } from './control-plane.js';

export const localNeeds: readonly Need[] = ['api-faults', 'fake-hosts'];

export function localClusters(
  assets: Assets,
  scratch: Scratch,
  certificate: Certificate,
  crds: CrdSources,
  options?: PlaneOptions,
): ClusterProvider {
  return {
    abilities: localNeeds,
    async start() {
      const plane = await startControlPlane(assets, scratch, certificate, undefined, options);
      const version = await installCrds(plane.client, crds);
      return { access: { kind: 'local', version, kubeconfig: plane.kubeconfig }, stop: () => plane.stop() };
    },
  };
}
