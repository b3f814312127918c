import { setTimeout as sleep } from 'node:timers/promises';
import type { Cloud } from '../../actors/machine-api/machine-controller.js';
import type { Harness } from '../../harness/harness.js';
import { controllerPodLabel } from '../../harness/live/controller-pods.js';
import { applyObject } from '../../kube/apply.js';
import { pods } from '../../kube/kinds.js';
import { keyOf } from '../../kube/objects.js';
import { clusterVersions } from '../../openshift/kinds.js';
import { controllerName, operatorNamespace } from '../../openshift/names.js';
import { Actors } from '../actors.js';
import { image } from '../baseline.js';
import { buildWorld } from '../world.js';
import { addOddMachineSets } from './awkward.js';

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
async function showControllerPod(harness: Harness): Promise<void> {
  const client = harness.as('kubelet');
  const container = { name: controllerName, image: image('controller') };
  const metadata = { name: controllerName, namespace: operatorNamespace, labels: controllerPodLabel };
  await client.create(pods, { metadata, spec: { containers: [container] } });
  const report = async (): Promise<void> => {
    for (let shown = -1; !harness.stopped.aborted; await sleep(restartCheckMs)) {
      const restartCount = harness.processes.find(({ role }) => role === 'controller')?.exits ?? 0;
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
  harness.inBackground(report());
}

/** A small cluster at rest: three masters, a set of two workers, and two Windows Machines if the target has that role. */
export async function buildPlayground(harness: Harness, version: string, { awkward = false } = {}): Promise<void> {
  const { roles } = harness.env;
  const actors = new Actors(harness);
  const world = await buildWorld(harness, roles.controller ? 'controller' : 'windows', actors);
  const status = {
    desired: { version },
    conditions: [
      { type: 'Available', status: 'True' },
      { type: 'Progressing', status: 'False' },
    ],
  };
  await applyObject(harness.as('harness'), { metadata: { name: 'version' }, spec: {}, status }, clusterVersions);
  if (roles.controller) {
    await showControllerPod(harness);
    await world.proxy.untilOperatorHasStarted();
    await world.masters.addNodes(3);
    const workers = await world.fleet.addMachineSet();
    await workers.scale(2);
    if (awkward) {
      const size = workers.nodes.length + (await addOddMachineSets(actors.admin, workers.key));
      const running = (): number => harness.recorder.all('Machine').filter(([, { node }]) => node).length;
      await harness.waits.forHarness(
        'the machines of the odd sets',
        () => running() === size || `${running()} running`,
      );
    }
    await world.untilUpdated();
    if (roles.operator) await world.proxy.untilHealthIsReported();
  }
  if (roles.windows) for (const replicas of awkward ? [2, 2, 1] : [2]) await world.windows.addSet(replicas);
  for (const [name, cloud] of actors.clouds) actors.clouds.set(name, unhurried(cloud));
}
