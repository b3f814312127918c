import type { Role } from '../../history/events.js';
import type { Harness } from '../harness.js';
import { Installer, isAdmission, isCrd } from './manifests.js';
import { aggregateClusterRoles } from './rbac.js';
import { installAdmission } from './webhooks.js';

/**
 * Puts the target's manifests into a scenario's cluster, and resolves when its roles may start. `addObjects` comes after
 * the namespaces and kinds that it may need, and before webhooks that nobody answers yet.
 */
export async function installShipments(harness: Harness, addObjects: () => Promise<void>): Promise<void> {
  const roles = Object.entries(harness.env.roles);
  const manifests = roles.find(([, role]) => role.manifests)?.[1].manifests ?? [];
  const installer = new Installer(harness.as('harness'), {
    isShared: harness.hasWorkloadControllers,
    created: harness.requests.created,
  });
  // The definitions belong to the cluster, and are there already.
  await installer.applyAll(manifests.filter((manifest) => !isCrd(manifest) && !isAdmission(manifest)));
  await addObjects();
  await installAdmission(harness, installer, manifests);
  if (roles.some(([, { serviceAccount }]) => serviceAccount)) await aggregateClusterRoles(harness.client);
  for (const [role, { playedBy, serviceAccount }] of roles)
    if (playedBy === 'target') await harness.rights.grant(role as Role, serviceAccount);
}
