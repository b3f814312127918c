// Installs what is missing and builds dist/ when a source file is newer, so that every npm script works in a fresh clone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const packagesIn = (lock) => (existsSync(lock) ? JSON.parse(readFileSync(lock, 'utf8')).packages : {});
const installed = packagesIn('node_modules/.package-lock.json');
const outdated = Object.entries(packagesIn('package-lock.json')).some(
  ([path, { version, optional }]) => path && (installed[path] ? installed[path].version !== version : !optional),
);
const calledByInstall = process.env.npm_lifecycle_event === 'prepare';

if (!calledByInstall && outdated) {
  console.error('Installing dependencies');
  const install = spawnSync('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    stdio: ['ignore', 2, 2],
  });
  if (install.status !== 0) process.exit(2);
}

const folders = ['cli', 'clusters', 'compat', 'helpers', 'reports', 'runner', 'suites', 'targets'];
const sources = [
  'index.ts',
  ...folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((file) => /\.(tsx?|css)$/.test(file))
      .map((file) => join(folder, file)),
  ),
];
const inputs = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'compat/moved.yaml',
  'scripts/prepare.js',
  'scripts/forwarders.js',
  'scripts/node-fetch.js',
];
const hash = createHash('sha256');
for (const file of [...sources.sort(), ...inputs]) hash.update(file).update(readFileSync(file));
const digest = hash.digest('hex');
const stamp = 'dist/source-digest';

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
  const { build } = await import('esbuild');
  const common = { outdir: 'dist', outbase: '.', format: 'esm', platform: 'node', target: 'node20' };
  const bundled = join('helpers', 'kube', 'client-node.ts');
  const browser = join('reports', 'page', 'browser');
  rmSync('dist', { recursive: true, force: true });
  await build({ ...common, entryPoints: sources.filter((file) => file !== bundled && !file.startsWith(browser)) });
  await build({
    ...common,
    entryPoints: [bundled],
    bundle: true,
    minify: true,
    // nlc sends requests itself. node-fetch would only load `punycode`, of which Node 22 and later warn.
    alias: { 'node-fetch': './scripts/node-fetch.js' },
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  });
  await build({
    ...common,
    entryPoints: [join(browser, 'main.tsx'), join(browser, 'style.css')],
    format: 'iife',
    platform: 'browser',
    target: 'es2022',
    bundle: true,
    minify: true,
  });
  (await import('./forwarders.js')).writeForwarders('dist', '.js');
  writeFileSync(stamp, digest);
}
