import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from '../errors/setup-error.js';
import type { Role } from '../history/events.js';
import { assertSandbox } from '../hosts/sandbox.js';
import { connect } from '../kube/kubeconfig.js';
import { Rig } from './rig.js';
import type { RoleProcess } from './role-process.js';
import { headerFor } from './run-scenario.js';
import type { Stage } from './stage.js';
import { buildWorld } from './world.js';

const longestTrialMs = 2000;
const lookMs = 20;

/**
 * Starts a role once with nothing to provoke it, so that a program that cannot run here is told from one that fails
 * the suite. Returns whether the cluster can be used again.
 */
export async function tryFirstStart(role: Role, stage: Stage): Promise<boolean> {
  for (const [name, { sandbox }] of Object.entries(stage.cast)) if (sandbox) await assertSandbox(name, stage.scratch);
  const header = headerFor({ id: `first-start/${role}`, title: 'first start', level: 'core', judges: [] }, role, stage);
  const rig = new Rig(stage, await connect(stage.cluster.kubeconfig), header, () => undefined);
  try {
    await rig.start();
    const { fleet } = await buildWorld(rig, role);
    // A daemon's host boots once the controller has rendered a config, which is not awaited in case the controller dies.
    let broke: unknown;
    if (role === 'daemon') fleet.addHost().catch((error: unknown) => (broke = rig.stopped.aborted ? undefined : error));
    const exited = (): RoleProcess | undefined => rig.processes.find(({ firstExit }) => firstExit);
    const watch = async (ms: number, enough: () => boolean): Promise<void> => {
      const deadline = performance.now() + ms;
      while (!exited() && !broke && !enough() && performance.now() < deadline) await sleep(lookMs);
    };
    await watch(header.timing.progressMs, () => rig.proxy.heardFrom.has(role));
    await watch(Math.min(header.timing.settleMs, longestTrialMs), () => false);
    const dead = exited();
    if (dead)
      throw new SetupError(
        `The ${dead.role} did not survive its first start. It ${dead.firstExit}\nCheck its command in the target file.`,
      );
    if (broke) throw new Error(messageOf(broke));
    rig.history.record({ type: 'end' });
  } catch (error) {
    await rig.close();
    throw error instanceof SetupError
      ? error
      : new SetupError(`The ${role} could not be started: ${rig.secrets.scrub(messageOf(error))}`);
  }
  return rig.close();
}
