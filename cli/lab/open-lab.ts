import { availableParallelism, totalmem } from 'node:os';
import { readCrds } from '../../clusters/crds.js';
import { findKind } from '../../clusters/kind/kind-command.js';
import { kindCluster, type KindOptions } from '../../clusters/kind/provider.js';
import { ensureAssets, findAssets } from '../../clusters/local/assets.js';
import { localClusters } from '../../clusters/local/provider.js';
import type { Plan } from '../../helpers/history/saved-run.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import type { Target } from '../../targets/target.js';
import { chooseTarget } from '../choose-target.js';
import type { LabOptions } from '../options.js';
import { Lab, type LabListener } from './lab.js';
import type { Order } from './messages.js';

const bytesPerJob = 800 * 1024 * 1024;
const slowSettleMs = 5000;
const mostJobs = 8;
const scenariosPerBoot = 3;

function defaultJobs(orders: Order[], scenarioCount: number): number {
  // A slow target mostly waits, so more of its scenarios fit on a core.
  const slow = orders.some(({ target }) =>
    Object.values(target.roles).some(({ timing }) => timing.settleMs >= slowSettleMs),
  );
  const cores = availableParallelism();
  // A boot costs as much as a few quick scenarios, so a short run boots only on cores that would be idle.
  const worthBooting = Math.max(cores - 1, Math.ceil(scenarioCount / scenariosPerBoot));
  const useful = slow ? mostJobs : Math.min(cores + 1, worthBooting, mostJobs);
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(useful, Math.floor(memory / bytesPerJob) - 1));
}

let standIn: Target | undefined;

export function orderFor(
  plan: Plan,
  target: Target,
  folder: string,
  { nodes, keep = false }: { nodes: number; keep?: boolean },
): Order {
  standIn ??= chooseTarget({ target: 'reference' });
  const selected = Object.entries(plan.requirements).flatMap(([id, { skipped }]) => (skipped ? [] : [id]));
  return { target, standIn, folder, seed: plan.seed, nodes, selected, keep };
}

/** Finds what the user can correct, before an earlier run in --out is replaced. */
export async function assertLabCanOpen({ cluster, assets, crds }: LabOptions): Promise<void> {
  if (crds) readCrds(crds);
  if (cluster === 'kind') await findKind();
  else findAssets(assets);
}

export async function openLab(
  options: LabOptions & KindOptions,
  orders: Order[],
  scenarioCount: number,
  listener: LabListener,
): Promise<Lab> {
  const crds = {
    extraKinds: orders.flatMap(({ target }) => target.kinds),
    real: options.crds ? readCrds(options.crds) : [],
  };
  const onKind = options.cluster === 'kind';
  const [programs, certificate] = await Promise.all([
    onKind ? findKind() : ensureAssets(options.assets, console.error),
    loopbackCertificate(),
  ]);
  const scratch = Scratch.create();
  const provider =
    'etcd' in programs
      ? localClusters(programs, scratch, certificate, crds)
      : kindCluster(programs, scratch, crds, options);
  const jobs = onKind ? 1 : Math.min(options.jobs ?? defaultJobs(orders, scenarioCount), scenarioCount);
  const lab = new Lab(provider, scratch, certificate, jobs, orders, listener);
  await lab.open();
  return lab;
}
