import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { execaSync } from 'execa';
import { Header } from 'tar';
import { packageRoot } from '../../helpers/system/package.js';
import { ownPlatform } from '../../targets/image/layout.js';
import { folderWith } from './files.js';

export const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** By name: a file's content, or `{ link }`, `{ hardLink }`, `{ content, mode }`. A name that ends in / is a folder. */
export function tarOf(entries) {
  const blocks = Object.entries(entries).flatMap(([path, given]: [string, never]) => {
    const {
      link,
      hardLink,
      content = '',
      mode = 0o755,
    } = typeof given === 'string' || Buffer.isBuffer(given) ? { content: given } : given;
    const type = link ? 'SymbolicLink' : hardLink ? 'Link' : path.endsWith('/') ? 'Directory' : 'File';
    const body = Buffer.from(content);
    const header = new Header({ path, type, mode, size: body.length, linkpath: link ?? hardLink, mtime: new Date(0) });
    header.encode();
    return [header.block!, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

const configOf = (layers, config, architecture = ownPlatform.split('/')[1]) =>
  JSON.stringify({
    os: 'linux',
    architecture,
    config,
    rootfs: { diff_ids: layers.map((layer) => `sha256:${sha256(layer)}`) },
  });

/** The files of an OCI layout, and the digest of its image. */
export function ociFiles(layers: object[], config = {}, { architecture, gzip } = {} as Record<string, unknown>) {
  const files = { 'oci-layout': '{"imageLayoutVersion":"1.0.0"}' };
  const blob = (content) => {
    const digest = sha256(content);
    files[`blobs/sha256/${digest}`] = content;
    return { digest: `sha256:${digest}`, size: content.length };
  };
  const tars = layers.map(tarOf);
  const manifest = blob(
    JSON.stringify({
      schemaVersion: 2,
      config: blob(configOf(tars, config, architecture)),
      layers: tars.map((tar) => blob(gzip ? gzipSync(tar) : tar)),
    }),
  );
  files['index.json'] = JSON.stringify({ schemaVersion: 2, manifests: [manifest] });
  return { files, manifest, blob };
}

/** The files of what `docker save` wrote before version 25, and Podman writes. */
export function savedFiles(layers: object[], config = {}, tag = 'example/app:1') {
  const tars = layers.map(tarOf);
  const text = configOf(tars, config);
  const manifest = {
    Config: `${sha256(text)}.json`,
    RepoTags: [tag],
    Layers: tars.map((tar) => `${sha256(tar)}/layer.tar`),
  };
  return {
    [manifest.Config]: text,
    ...Object.fromEntries(tars.map((tar, index) => [manifest.Layers[index], tar])),
    'manifest.json': JSON.stringify([manifest]),
  };
}

let packed;

/** An OCI layout with no shell: Node, its libraries, the reference as /app/main.mjs, and the scripts of test/shipped. */
export function referenceImage(): { folder: string; digest: string; program: string } {
  if (packed) return packed;
  const libraries = execaSync('ldd', [process.execPath]).stdout.match(/\/\S+(?= \(0x)/g) ?? [];
  const system = Object.fromEntries(libraries.map((path) => [join(path).slice(1), readFileSync(path)]));
  const [bundle] = buildSync({
    entryPoints: [join(packageRoot, 'targets/reference/main.ts')],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    external: ['*.node', 'cpu-features'],
    banner: {
      js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url), __dirname = '/app';",
    },
  }).outputFiles;
  const layers = [
    { ...system, [process.execPath.slice(1)]: readFileSync(process.execPath), 'run/': '', 'var/run': { link: '/run' } },
    { 'app/main.mjs': bundle.text, 'app/webhook.mjs': readFileSync(join(packageRoot, 'test/shipped/webhook.mjs')) },
  ];
  const { files, manifest } = ociFiles(layers, {
    Entrypoint: ['node', 'main.mjs'],
    Env: [`PATH=${dirname(process.execPath)}`],
    WorkingDir: '/app',
  });
  return (packed = { folder: folderWith(files), digest: manifest.digest, program: bundle.text });
}
