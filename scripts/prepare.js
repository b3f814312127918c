// Installs what is missing and builds dist/ when a source file is newer, so that every npm script works in a fresh clone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const modified = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
const calledByInstall = process.env.npm_lifecycle_event === 'prepare';

if (!calledByInstall && modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.error('Installing dependencies');
  const install = spawnSync('npm', ['ci', '--include=dev', '--ignore-scripts'], { stdio: ['ignore', 2, 2] });
  if (install.status !== 0) process.exit(2);
}

const sources = ['cli', 'clusters', 'helpers', 'reports', 'suites', 'targets'].flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(folder, file)),
);
const hash = createHash('sha256');
for (const file of [...sources.sort(), 'package.json', 'scripts/prepare.js'])
  hash.update(file).update(readFileSync(file));
const digest = hash.digest('hex');
const stamp = 'dist/source-digest';

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
  const { build } = await import('esbuild');
  const common = { outdir: 'dist', outbase: '.', format: 'esm', platform: 'node', target: 'node20' };
  // Bundled, @kubernetes/client-node loads several times faster, and every worker loads it.
  const bundled = join('helpers', 'kube', 'kubeconfig.ts');
  rmSync('dist', { recursive: true, force: true });
  await build({ ...common, entryPoints: sources.filter((file) => file !== bundled) });
  await build({
    ...common,
    entryPoints: [bundled],
    bundle: true,
    minify: true,
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  });
  writeFileSync(stamp, digest);
}
