// The configuration of a kind cluster that nlc creates.
import { uncachedKinds } from '../local/control-plane.js';

const flags = {
  // No pod of a target can run, so no rollout would finish. The harness reports rollouts, as on the local cluster.
  // kube-proxy and CoreDNS then get no pods either, on the real node or on the fake ones.
  controllerManager: { controllers: '*,bootstrapsigner,tokencleaner,-daemonset,-deployment' },
  apiServer: { 'watch-cache-sizes': uncachedKinds },
};

/** kind applies the one that has the version of its kubeadm configuration. */
function patchFor(version: string, extraArgs: (args: Record<string, string>) => object): string {
  const components = Object.entries(flags).map(([component, args]) => [component, { extraArgs: extraArgs(args) }]);
  return JSON.stringify({
    apiVersion: `kubeadm.k8s.io/${version}`,
    kind: 'ClusterConfiguration',
    ...Object.fromEntries(components),
  });
}

export const kindConfig = {
  kind: 'Cluster',
  apiVersion: 'kind.x-k8s.io/v1alpha4',
  // Each node takes a /24, and the default subnet has room for 256.
  networking: { podSubnet: '10.128.0.0/11', disableDefaultCNI: true },
  kubeadmConfigPatches: [
    patchFor('v1beta3', (args) => args),
    patchFor('v1beta4', (args) => Object.entries(args).map(([name, value]) => ({ name, value }))),
  ],
};
