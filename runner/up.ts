// `nlc up`
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { customKinds } from '../clusters/crds.js';
import { crdSources, needsRbac } from '../clusters/lab.js';
import { ensureAssets } from '../clusters/local/assets.js';
import { type ControlPlane, startControlPlane } from '../clusters/local/control-plane.js';
import { installCrds } from '../clusters/prepare.js';
import type { RoleSet, ScenarioEnv } from '../helpers/harness/env.js';
import { Harness } from '../helpers/harness/harness.js';
import type { Role } from '../helpers/history/events.js';
import { kubeconfigFor } from '../helpers/kube/kubeconfig.js';
import { clusterVersions } from '../helpers/openshift/kinds.js';
import { assertSandbox } from '../helpers/sandbox/sandbox.js';
import { untilAborted } from '../helpers/system/abort.js';
import { loopbackCertificate } from '../helpers/system/certificate.js';
import { Scratch } from '../helpers/system/scratch.js';
import { messageOf, SetupError } from '../helpers/system/setup-error.js';
import { addIdlePods, addReaderRole, offerMishaps } from '../helpers/world/playground/awkward.js';
import { startLoadBalancer } from '../helpers/world/playground/load-balancer.js';
import { buildPlayground } from '../helpers/world/playground/playground.js';
import { rolesFor } from '../targets/launcher.js';
import { loadCatalogue } from './catalogue.js';
import { chooseTarget, standIn } from './choose-target.js';
import { headerFor } from './jobs/scenario.js';
import { defaultNodes, type UpOptions } from './options.js';

/** A simulated cluster at rest. It runs until this process exits. */
export interface Playground {
  target: string;
  /** Holds the logs, and stays when it has ended. */
  folder: string;
  kubeconfigPath: string;
  /** Under `awkward`, that of an account that may only read. */
  readerKubeconfigPath?: string;
  /** Resolves, with the reason, if it breaks. */
  broke: Promise<string>;
}

const restartMs = 120_000;

/** Returns the path of the reader's kubeconfig. Its requests go through a load balancer. */
async function addReaderAndMishaps(plane: ControlPlane, harness: Harness, folder: string): Promise<string> {
  const balancer = await startLoadBalancer(plane.readerEndpoint.server, () => plane.serving);
  // The simulated kubelets and controllers wait for the API server, as real ones do.
  plane.client.connection.patienceMs = restartMs;
  await addReaderRole(harness.client);
  await offerMishaps(harness, {
    'restart-api-server': () => plane.restart(),
    'silence-connections': () => balancer.silence(),
  });
  const path = join(folder, 'reader-kubeconfig');
  writeFileSync(path, kubeconfigFor({ ...plane.readerEndpoint, server: balancer.server }));
  return path;
}

function newLogFolder(parent = 'results'): string {
  try {
    mkdirSync(parent, { recursive: true });
    return mkdtempSync(resolve(parent, 'up-'));
  } catch (error) {
    throw new SetupError(`Cannot write the logs to ${parent}: ${messageOf(error)}. Name another folder with --out.`);
  }
}

export async function startPlayground(options: UpOptions, say: (line: string) => void): Promise<Playground> {
  const catalogue = await loadCatalogue(options.suite);
  const target = chooseTarget(options, catalogue);
  if (target.dialect)
    throw new SetupError(
      'nlc up simulates an OpenShift cluster, which a target with a dialect cannot serve. Use nlc dev, or nlc run --keep.',
    );
  const shipments = Object.values(target.roles);
  const crds = crdSources(options.crds, [clusterVersions, ...target.kinds, ...customKinds(catalogue.facts)], shipments);
  const roles = Object.assign(
    {},
    ...Object.keys(target.roles).map((role) => rolesFor(role as Role, target, standIn())),
  ) as RoleSet;
  const [assets, certificate] = await Promise.all([ensureAssets(options.assets, say), loopbackCertificate()]);
  const folder = newLogFolder(options.out);
  const scratch = Scratch.create();
  for (const [role, { sandbox }] of Object.entries(roles))
    if (sandbox) await assertSandbox(role, scratch, sandbox.capabilities);
  const { auditLog, awkward, pods } = options;
  const plane = await startControlPlane(assets, scratch, certificate, auditLog && resolve(auditLog), {
    lifelike: awkward,
    authorizes: needsRbac(shipments),
  });
  const cluster = { kind: 'local', version: await installCrds(plane.client, crds), kubeconfig: plane.kubeconfig };

  // The credentials go with the cluster.
  const credentials = scratch.folder('up');
  const env: ScenarioEnv = {
    cluster,
    roles,
    scratch,
    certificate,
    folder,
    seed: 0,
    nodes: defaultNodes,
    openEnded: true,
  };
  const header = headerFor({ id: 'up/playground', title: 'playground', level: 'core', judges: [] }, 'controller', env);
  const harness = new Harness(env, plane.client.connection, header, () => undefined);
  try {
    await harness.start();
    await buildPlayground(harness, target.identity.version ?? '0.0.0', { awkward });
    if (pods) await addIdlePods(harness.client, pods);
  } catch (error) {
    const dead = harness.processes.find(({ firstExit }) => firstExit);
    throw new SetupError(
      dead ? `The ${dead.role} ${dead.firstExit}` : `The cluster did not come to rest: ${messageOf(error)}`,
    );
  }
  const kubeconfigPath = join(credentials, 'kubeconfig');
  writeFileSync(kubeconfigPath, plane.visitorKubeconfig);
  const readerKubeconfigPath = awkward ? await addReaderAndMishaps(plane, harness, credentials) : undefined;
  const broke = untilAborted(harness.stopped).then(() => String(harness.stopped.reason));
  return { target: target.name, folder, kubeconfigPath, readerKubeconfigPath, broke };
}
