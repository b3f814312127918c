import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { ensureAssets } from '../../clusters/local/assets.js';
import { nodes, pods } from '../../helpers/kube/kinds.js';
import { freePorts, listenOnLoopback } from '../../helpers/system/ports.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { beside, makeCertificates, startNode } from './stand-in-node.js';

/** Puts a `docker` and a `podman` on PATH, with which the real kind makes clusters that have no container. */
export async function startStandInEngine() {
  const assets = await ensureAssets(undefined, console.error);
  if (!existsSync(beside(assets, 'kube-controller-manager'))) return undefined;
  const scratch = Scratch.create();
  const cwd = scratch.folder('engine');
  const folder = join(cwd, 'containers');
  mkdirSync(folder);
  await makeCertificates(cwd);
  writeFileSync(join(cwd, 'package.json'), '{"type":"module"}');
  for (const name of ['docker', 'podman']) {
    copyFileSync(new URL('docker.js', import.meta.url), join(cwd, name));
    chmodSync(join(cwd, name), 0o755);
  }

  const running = new Map();
  /** What each cluster held when it was deleted. */
  const remains = [];
  const steps = {
    run: async (name) => writeFileSync(join(folder, name, 'port'), String((await freePorts(1))[0])),
    init: async (name) => running.set(name, await startNode(assets, scratch, cwd, join(folder, name))),
    cni: (name) => running.get(name).installCni(),
    async remove(name) {
      const node = running.get(name);
      running.delete(name);
      if (node)
        remains.push({ nodes: (await node.client.list(nodes)).items, pods: (await node.client.list(pods)).items });
      await node?.stop();
    },
  };
  const server = createServer(async ({ url }, response) => {
    const [, step, name] = url!.split('/');
    await steps[step!](name).catch((error) => response.writeHead(500).write(String(error)));
    response.end();
  });
  const STAND_IN_URL = `http://127.0.0.1:${await listenOnLoopback(server)}`;

  return {
    remains,
    clientOf: (cluster) => running.get(`${cluster}-control-plane`).client,
    calls: () => readFileSync(join(cwd, 'calls'), 'utf8'),
    containers: () => readdirSync(folder),
    env: { STAND_IN: cwd, STAND_IN_URL, PATH: [cwd, process.env.PATH].join(delimiter) },
    async stop() {
      server.close();
      await Promise.all([...running.values()].map((node) => node.stop()));
    },
  };
}
