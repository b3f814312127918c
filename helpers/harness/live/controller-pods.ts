import type { Pod } from '../../kube/objects.js';
import { controllerName, operatorNamespace } from '../../openshift/names.js';

export const controllerPodLabel = { 'k8s-app': controllerName };

/** Undefined for any other pod. */
export function controllerRestarts({ metadata, status }: Pod): number | undefined {
  if (metadata.namespace !== operatorNamespace || metadata.labels?.['k8s-app'] !== controllerName) return undefined;
  return status?.containerStatuses?.find(({ name }) => name === controllerName)?.restartCount ?? 0;
}
