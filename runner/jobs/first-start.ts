import { setTimeout as sleep } from 'node:timers/promises';
import type { ScenarioEnv } from '../../helpers/harness/env.js';
import { Harness, type StartedRole } from '../../helpers/harness/harness.js';
import type { Role } from '../../helpers/history/events.js';
import { describeAccess } from '../../helpers/history/rights-events.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { assertSandbox } from '../../helpers/sandbox/sandbox.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { buildWorld } from '../../helpers/world/world.js';
import { headerFor } from './scenario.js';

const longestTrialMs = 2000;
const lookMs = 20;

function remedyFor(role: Role, { rights, env }: Harness): string {
  const denied = rights.denied.get(role)?.map(describeAccess);
  if (denied) return `Its ServiceAccount may not ${denied.join(', nor ')}. Add that to its Role or ClusterRole.`;
  const { sandbox, image } = env.roles[role] ?? {};
  const unseen = sandbox && !image ? ' Its sandbox shows further files of this machine only under sandbox.mounts.' : '';
  return `Check its command in the target file.${unseen}`;
}

/**
 * Starts a role once with nothing to provoke it, so that a program that cannot run here is told from one that fails
 * the suite. Returns whether the cluster can be used again.
 */
export async function tryFirstStart(role: Role, env: ScenarioEnv): Promise<boolean> {
  for (const [name, { sandbox }] of Object.entries(env.roles))
    if (sandbox) await assertSandbox(name, env.scratch, sandbox.capabilities);
  const header = headerFor({ id: `first-start/${role}`, title: 'first start', level: 'core', judges: [] }, role, env);
  const harness = new Harness(env, await connect(env.cluster.kubeconfig), header, () => undefined);
  try {
    await harness.start();
    const { fleet } = await buildWorld(harness, role);
    // A daemon's host boots once the controller has rendered a config, which is not awaited in case the controller dies.
    let broke: unknown;
    if (role === 'daemon')
      fleet.addHost().catch((error: unknown) => (broke = harness.stopped.aborted ? undefined : error));
    const exited = (): StartedRole | undefined => harness.processes.find(({ firstExit }) => firstExit);
    const watch = async (ms: number, enough: () => boolean): Promise<void> => {
      const deadline = performance.now() + ms;
      while (!exited() && !broke && !enough() && performance.now() < deadline) await sleep(lookMs);
    };
    await watch(header.timing.progressMs, () => harness.apiProxy.heardFrom.has(role));
    await watch(Math.min(header.timing.settleMs, longestTrialMs), () => false);
    const dead = exited();
    if (dead)
      throw new SetupError(
        `The ${dead.role} did not survive its first start. It ${dead.firstExit}\n${remedyFor(dead.role, harness)}`,
      );
    if (broke) throw broke instanceof SetupError ? broke : new Error(messageOf(broke));
    harness.history.record({ type: 'end' });
  } catch (error) {
    await harness.close();
    throw error instanceof SetupError
      ? error
      : new SetupError(`The ${role} could not be started: ${harness.secrets.scrub(messageOf(error))}`);
  }
  return harness.close();
}
