import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readCrds } from '../../clusters/crds.js';
import { ensureAssets } from '../../clusters/local/assets.js';
import { startControlPlane } from '../../clusters/local/control-plane.js';
import { prepareCluster } from '../../clusters/prepare.js';
import { messageOf, SetupError } from '../../helpers/errors/setup-error.js';
import type { Role } from '../../helpers/history/events.js';
import { assertSandbox } from '../../helpers/hosts/sandbox.js';
import { clusterVersions } from '../../helpers/kube/kinds.js';
import { buildPlayground } from '../../helpers/scenario/playground.js';
import { Rig } from '../../helpers/scenario/rig.js';
import { headerFor } from '../../helpers/scenario/run-scenario.js';
import type { Cast } from '../../helpers/scenario/stage.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { plain, shellLine } from '../../reports/terminal/text.js';
import { castFor } from '../../targets/launcher.js';
import { checkDefect, chooseTarget } from '../choose-target.js';
import { interruption } from '../interruption.js';
import { defaultNodes, type UpOptions } from '../options.js';

export async function up(options: UpOptions): Promise<number> {
  if (options.defect !== undefined) checkDefect(options.target, options.defect);
  const [target, standIn] = [chooseTarget(options), chooseTarget({ target: 'reference' })];
  const real = options.crds ? readCrds(options.crds) : [];
  void interruption(() => process.exit(0));
  const cast = Object.assign(
    {},
    ...Object.keys(target.roles).map((role) => castFor(role as Role, target, standIn)),
  ) as Cast;
  const [assets, certificate] = await Promise.all([ensureAssets(options.assets, console.error), loopbackCertificate()]);
  const scratch = Scratch.create();
  for (const [role, { sandbox }] of Object.entries(cast)) if (sandbox) await assertSandbox(role, scratch);
  const plane = await startControlPlane(assets, scratch, certificate, options.auditLog && resolve(options.auditLog));
  const version = await prepareCluster(plane.client, { extraKinds: [clusterVersions, ...target.kinds], real });

  const folder = scratch.folder('up');
  const stage = {
    cluster: { kind: 'local', version, kubeconfig: plane.kubeconfig },
    cast,
    scratch,
    certificate,
    folder,
    seed: 0,
    nodes: defaultNodes,
  };
  const rig = new Rig(
    stage,
    plane.client.connection,
    headerFor({ id: 'up/playground', title: 'playground', level: 'core', judges: [] }, 'controller', stage),
    () => undefined,
  );
  try {
    await rig.start();
    await buildPlayground(rig, target.identity.version ?? '0.0.0');
  } catch (error) {
    const dead = rig.processes.find(({ firstExit }) => firstExit);
    throw new SetupError(
      dead ? `The ${dead.role} ${dead.firstExit}` : `The cluster did not come to rest: ${messageOf(error)}`,
    );
  }
  const kubeconfig = join(folder, 'kubeconfig');
  writeFileSync(kubeconfig, plane.visitorKubeconfig);
  console.log(plain(`${target.name} is running, and its logs are in ${folder}. Press Ctrl-C to end it.`));
  console.log(plain(shellLine(['export', `KUBECONFIG=${kubeconfig}`])));
  if (!rig.stopped.aborted) await once(rig.stopped, 'abort');
  console.error(plain(`nlc: the simulated cluster broke: ${String(rig.stopped.reason)}`));
  return 3;
}
