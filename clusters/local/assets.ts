import { mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { cacheFolder, home } from '../../helpers/system/cache.js';
import { findProgram, isExecutable } from '../../helpers/system/programs.js';
import { removeTree } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { envtestArchive, unpackArchive } from './envtest-release.js';
import { isWritable } from '../../helpers/system/disk.js';

export interface Assets {
  etcd: string;
  apiServer: string;
}

const condaPackages = ['kubernetes-server=1.34.3', 'etcd'];
const installMs = 10 * 60_000;

/** A new folder that goes with this process, even one that is interrupted. */
function passingFolder(prefix: string): string {
  const folder = mkdtempSync(prefix);
  process.on('exit', () => removeTree(folder));
  return folder;
}

const installation = (cache: string): string => join(cache, 'control-plane-1.34');

function assetsIn(folder: string): Assets | undefined {
  const assets = { etcd: resolve(folder, 'etcd'), apiServer: resolve(folder, 'kube-apiserver') };
  return Object.values(assets).every(isExecutable) ? assets : undefined;
}

/** Undefined too where conda-forge does not have both programs, which is everywhere but Linux on x64. */
export function findConda(): string | undefined {
  if (process.platform !== 'linux' || process.arch !== 'x64') return undefined;
  return ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
}

/** Looks in the folder that the user named, then on PATH, then in the cache. */
export function findAssets(named = process.env.KUBEBUILDER_ASSETS): Assets | undefined {
  if (named) {
    const assets = assetsIn(named);
    if (assets) return assets;
    throw new SetupError(
      `${named} does not hold the programs etcd and kube-apiserver. ` +
        'Correct --assets or KUBEBUILDER_ASSETS, or leave both out to have them installed.',
    );
  }
  const [etcd, apiServer] = ['etcd', 'kube-apiserver'].map(findProgram);
  return etcd && apiServer ? { etcd, apiServer } : assetsIn(join(installation(cacheFolder()), 'bin'));
}

async function fromConda(conda: string, prefix: string): Promise<void> {
  const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...condaPackages];
  // It keeps its downloads under the home folder.
  const env = isWritable(home()) ? {} : { HOME: dirname(prefix), CONDA_PKGS_DIRS: join(dirname(prefix), 'packages') };
  await execa(conda, args, { env, stdin: 'ignore', timeout: installMs });
}

async function fromRelease(prefix: string): Promise<void> {
  mkdirSync(join(prefix, 'bin'), { recursive: true });
  await unpackArchive(envtestArchive(), join(prefix, 'bin'));
}

export async function ensureAssets(named: string | undefined, say: (line: string) => void): Promise<Assets> {
  const found = findAssets(named);
  if (found) return found;
  const cache = cacheFolder();
  say(`Installing etcd and kube-apiserver into ${cache}`);
  const failures: string[] = [];
  const conda = findConda();
  const routes = {
    ...(conda && { 'conda-forge': (prefix: string) => fromConda(conda, prefix) }),
    'the envtest release': fromRelease,
  };
  for (const [route, install] of Object.entries(routes)) {
    // Installed aside and then renamed, so that an interrupted or concurrent run never sees half of it.
    const staging = passingFolder(join(cache, 'installing-'));
    try {
      await install(join(staging, 'prefix'));
      if (!assetsIn(join(installation(cache), 'bin'))) {
        removeTree(installation(cache));
        renameSync(join(staging, 'prefix'), installation(cache));
      }
    } catch (error) {
      failures.push(`  from ${route}: ${messageOf(error).split('\n').filter(Boolean).slice(-3).join(' ')}`);
    } finally {
      removeTree(staging);
    }
    const installed = assetsIn(join(installation(cache), 'bin'));
    if (installed) return installed;
  }
  throw new SetupError(
    ['Could not install etcd and kube-apiserver:', ...failures, 'Put both in a folder and pass --assets FOLDER.'].join(
      '\n',
    ),
  );
}
