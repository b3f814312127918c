// What several scenarios do alike.
import type { Fleet, HostSetup } from '../../../helpers/world/fleet.js';
import type { World } from '../../../helpers/world/world.js';
import { type Part, specOf } from '../parts.js';

/** Waits until the controller has made whatever MachineConfigs it makes for itself. */
export async function untilControllerRests({ masters, workers, untilQuiet }: World): Promise<boolean> {
  if (!(await workers.untilFollowed()) || !(await masters.untilFollowed())) return false;
  await untilQuiet();
  return true;
}

/** A worker at rest, which booted with these parts in the MachineConfig `a`. */
export async function hostWith(
  { workers, fleet }: World,
  parts: Part[],
  setup?: HostSetup,
): ReturnType<Fleet['addHost']> {
  await workers.putConfig('a', specOf(...parts));
  await workers.untilFollowed();
  const added = await fleet.addHost(setup);
  await fleet.untilAtRest();
  return added;
}

/** Waits until the workers have the administrator's last change, and inspects them. */
export async function untilDelivered({ workers, fleet }: World): Promise<boolean> {
  const rendered = await workers.untilFollowed();
  const arrived = await workers.untilNodesAtRest();
  await fleet.inspectHosts();
  return rendered && arrived;
}
