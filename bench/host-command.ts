// What one command on a fake host costs, beside a bash script that does nothing.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ensureAssets } from '../clusters/local/assets.js';
import { localClusters } from '../clusters/local/provider.js';
import { chooseTarget } from '../cli/choose-target.js';
import { connect } from '../helpers/kube/kubeconfig.js';
import { Rig } from '../helpers/scenario/rig.js';
import { headerFor } from '../helpers/scenario/run-scenario.js';
import { buildWorld } from '../helpers/scenario/world.js';
import { loopbackCertificate } from '../helpers/system/certificate.js';
import { findProgram } from '../helpers/system/programs.js';
import { Scratch } from '../helpers/system/scratch.js';
import { castFor } from '../targets/launcher.js';

const rounds = 200;
const [scratch, certificate] = [Scratch.create(), await loopbackCertificate()];
const assets = await ensureAssets(undefined, console.error);
const { access: cluster } = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
const reference = chooseTarget({ target: 'reference' });
const stage = {
  cluster,
  cast: castFor('daemon', reference, reference),
  scratch,
  certificate,
  folder: scratch.folder('bench'),
  seed: 0,
  nodes: 1,
};
const header = headerFor({ id: 'bench/host', title: 'bench', level: 'core', judges: [] }, 'daemon', stage);
const rig = new Rig(stage, await connect(cluster.kubeconfig), header, () => undefined);
await rig.start();
const { host, node } = await (await buildWorld(rig, 'daemon')).fleet.addHost();
await node.untilDone();

const nothing = join(stage.folder, 'nothing');
writeFileSync(nothing, `#!${findProgram('bash')}\n`, { mode: 0o755 });
const systemctl = host.root.outside('/usr/bin/systemctl');
const commands = {
  'bash alone': [nothing],
  'a read': [systemctl, 'is-active', 'kubelet'],
  'a change': [systemctl, 'restart', 'kubelet'],
};
const times = Object.fromEntries(Object.keys(commands).map((name) => [name, [] as number[]]));
for (let round = 0; round < rounds; round++) {
  for (const [name, [program, ...args]] of Object.entries(commands)) {
    const startedAt = performance.now();
    await promisify(execFile)(program, args);
    times[name].push(performance.now() - startedAt);
  }
}
const median = (name: string): number => times[name].sort((a, b) => a - b)[rounds / 2];
for (const name of Object.keys(commands))
  console.log(
    `${name}: median ${median(name).toFixed(1)} ms, ${(median(name) / median('bash alone')).toFixed(1)} times bash alone`,
  );
process.exit(0);
