import type { Pod } from '../../kube/objects.js';
import { controllerConfigName, operatorNamespace } from '../../openshift/names.js';

export const controllerPodLabel = { 'k8s-app': controllerConfigName };

/** Undefined for any other pod. */
export function controllerRestarts({ metadata, status }: Pod): number | undefined {
  if (metadata.namespace !== operatorNamespace || metadata.labels?.['k8s-app'] !== controllerConfigName)
    return undefined;
  return status?.containerStatuses?.find(({ name }) => name === controllerConfigName)?.restartCount ?? 0;
}
