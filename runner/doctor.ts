// `nlc doctor`
import { execa } from 'execa';
import { findKind } from '../clusters/kind/kind-command.js';
import { findAssets, findConda } from '../clusters/local/assets.js';
import { startControlPlane } from '../clusters/local/control-plane.js';
import { seconds } from '../helpers/history/narrate.js';
import { sandboxProblem } from '../helpers/sandbox/sandbox.js';
import { loopbackCertificate } from '../helpers/system/certificate.js';
import { findProgram } from '../helpers/system/programs.js';
import { Scratch } from '../helpers/system/scratch.js';
import { messageOf } from '../helpers/system/setup-error.js';
import type { Verdict } from '../helpers/verdicts/requirement.js';

/** `fail` stops every run. `inconclusive` is something that only some runs need, or that a run installs. */
export type Diagnosis = [Verdict, string];

function nodeVersion(): Diagnosis {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const recent = major > 20 || (major === 20 && minor >= 19);
  return recent
    ? ['pass', `Node.js ${process.versions.node}`]
    : ['fail', `Node.js ${process.versions.node} is too old. Install 20.19 or later.`];
}

async function describeProgram(program: string): Promise<string> {
  const { stdout } = await execa(program, ['--version'], { timeout: 10_000, stdin: 'ignore' });
  return `${stdout.split('\n')[0]} at ${program}`;
}

/** An older one does not know the feature gate WatchList, and stops. */
function whyTooOld(apiServer: string): string | undefined {
  const [, minor] = /^Kubernetes v1\.(\d+)/.exec(apiServer) ?? [];
  return Number(minor) < 27
    ? `${apiServer} is too old. Name 1.27 or later with --assets, or leave it and KUBEBUILDER_ASSETS out to have one installed.`
    : undefined;
}

async function controlPlane(folder: string | undefined): Promise<Diagnosis[]> {
  const assets = findAssets(folder);
  if (!assets) {
    const source = findConda() ? `conda-forge, with ${findConda()}` : "the Kubernetes project's envtest release";
    return [
      [
        'inconclusive',
        `etcd and kube-apiserver are not installed. The first run gets them from ${source}. Offline, pass --assets FOLDER.`,
      ],
    ];
  }
  const versions = await Promise.all([assets.etcd, assets.apiServer].map(describeProgram));
  const tooOld = whyTooOld(versions[1] ?? '');
  if (tooOld) return [['fail', tooOld]];
  const startedAt = performance.now();
  await (await startControlPlane(assets, Scratch.create(), await loopbackCertificate())).stop();
  return [...versions, `The local control plane starts in ${seconds(performance.now() - startedAt)}`].map((text) => [
    'pass',
    text,
  ]);
}

async function sandbox(): Promise<Diagnosis> {
  const problem = await sandboxProblem(Scratch.create());
  if (!problem) return ['pass', 'bubblewrap can make a sandbox'];
  return [
    'inconclusive',
    `${problem}\nOnly roles that run in a sandbox need it, such as a real daemon. The reference does not.`,
  ];
}

function shell(): Diagnosis {
  const bash = findProgram('bash');
  return bash
    ? ['pass', `bash at ${bash}`]
    : ['fail', "bash is not on PATH, and a fake host's executors need it. Install it."];
}

function kind(): Promise<Diagnosis> {
  return findKind().then(
    ({ path, env }): Diagnosis => ['pass', `kind at ${path}, with ${env.KIND_EXPERIMENTAL_PROVIDER}`],
    (error: unknown): Diagnosis => ['inconclusive', messageOf(error)],
  );
}

export async function diagnose(assets: string | undefined): Promise<Diagnosis[]> {
  return [
    nodeVersion(),
    shell(),
    await sandbox(),
    await kind(),
    ...(await controlPlane(assets).catch((error: unknown): Diagnosis[] => [['fail', messageOf(error)]])),
  ];
}
