// What one command on a fake host costs, beside a bash script that does nothing.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from '../helpers/system/programs.js';
import { buildWorld } from '../helpers/world/world.js';
import type { Figure } from './support/figure.js';
import { mediansOf } from './support/timing.js';
import type { Workbench } from './support/workbench.js';

const rounds = 200;
const run = promisify(execFile);

export async function* hostCommand(bench: Workbench): AsyncIterable<Figure> {
  const { harness, stop } = await bench.startHarness('daemon');
  const { host, node } = await (await buildWorld(harness, 'daemon')).fleet.addHost();
  await node.untilDone();
  const nothing = join(harness.env.folder, 'nothing');
  writeFileSync(nothing, `#!${findProgram('bash')}\n`, { mode: 0o755 });
  const systemctl = host.root.outside('/usr/bin/systemctl');
  const { bash, read, change } = await mediansOf(rounds, {
    bash: () => run(nothing),
    read: () => run(systemctl, ['is-active', 'kubelet']),
    change: () => run(systemctl, ['restart', 'kubelet']),
  });
  await stop();
  yield { what: 'bash alone', value: bash, unit: 'ms' };
  yield { what: '  a command that reads a host', value: read / bash, unit: 'times' };
  yield { what: '  a command that changes it', value: change / bash, unit: 'times' };
}
