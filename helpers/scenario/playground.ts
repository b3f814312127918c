import { setTimeout as sleep } from 'node:timers/promises';
import type { Cloud } from '../actors/machine-api/machine-controller.js';
import { applyObject } from '../kube/apply.js';
import { clusterVersions, pods } from '../kube/kinds.js';
import { controllerConfigName, operatorNamespace } from '../kube/names.js';
import { keyOf } from '../kube/objects.js';
import { controllerPodLabel } from '../live/controller-pods.js';
import { image } from './baseline.js';
import { Parties } from './parties.js';
import type { Rig } from './rig.js';
import { buildWorld } from './world.js';

const provisioningMs = 2500;
const restartCheckMs = 250;

/** Slow enough that someone who watches can see a Machine on its way. */
function unhurried(cloud: Cloud): Cloud {
  return {
    create: (machine) => sleep(provisioningMs).then(() => cloud.create?.(machine) ?? []),
    boot: (machine) => cloud.boot(machine),
    destroy: (machine) => cloud.destroy?.(machine),
  };
}

/** The controller runs outside the cluster. A pod stands for it, and counts its restarts. */
async function showControllerPod(rig: Rig): Promise<void> {
  const client = rig.as('kubelet');
  const container = { name: controllerConfigName, image: image('controller') };
  const metadata = { name: controllerConfigName, namespace: operatorNamespace, labels: controllerPodLabel };
  await client.create(pods, { metadata, spec: { containers: [container] } });
  const report = async (): Promise<void> => {
    for (let shown = -1; !rig.stopped.aborted; await sleep(restartCheckMs)) {
      const restartCount = rig.processes.find(({ role }) => role === 'controller')?.exits ?? 0;
      if (restartCount === shown) continue;
      shown = restartCount;
      await client.patch(
        pods,
        keyOf({ metadata }),
        { status: { containerStatuses: [{ ...container, imageID: '', ready: true, restartCount }] } },
        'status',
      );
    }
  };
  rig.inBackground(report());
}

/** A small cluster at rest: three masters, a set of two workers, and two Windows Machines if the target has that role. */
export async function buildPlayground(rig: Rig, version: string): Promise<void> {
  const { cast } = rig.stage;
  const parties = new Parties(rig);
  const world = await buildWorld(rig, cast.controller ? 'controller' : 'windows', parties);
  const status = {
    desired: { version },
    conditions: [
      { type: 'Available', status: 'True' },
      { type: 'Progressing', status: 'False' },
    ],
  };
  await applyObject(rig.as('harness'), { metadata: { name: 'version' }, spec: {}, status }, clusterVersions);
  if (cast.controller) {
    await showControllerPod(rig);
    await world.proxy.untilOperatorHasStarted();
    await world.masters.addNodes(3);
    await (await world.fleet.addMachineSet()).scale(2);
    await world.untilUpdated();
    if (cast.operator) await world.proxy.untilHealthIsReported();
  }
  if (cast.windows) await world.windows.addSet(2);
  for (const [name, cloud] of parties.clouds) parties.clouds.set(name, unhurried(cloud));
}
