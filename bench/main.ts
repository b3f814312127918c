// npm run bench -- [NAME...]
import { availableParallelism, loadavg } from 'node:os';
import { boot } from './boot.js';
import { check } from './check.js';
import { devLoop } from './dev-loop.js';
import { fullRun } from './full-run.js';
import { hostCommand } from './host-command.js';
import { oneRequirement } from './one-requirement.js';
import { proxy } from './proxy.js';
import { storm } from './storm.js';
import { type Figure, figureLine } from './support/figure.js';
import { Workbench } from './support/workbench.js';
import { waitingTarget } from './waiting-target.js';

const benchmarks = new Map<string, (bench: Workbench) => AsyncIterable<Figure>>([
  ['boot', boot],
  ['full-run', fullRun],
  ['waiting-target', waitingTarget],
  ['one-requirement', oneRequirement],
  ['dev-loop', devLoop],
  ['proxy', proxy],
  ['storm', storm],
  ['check', check],
  ['host-command', hostCommand],
]);

const named = process.argv.slice(2);
const unknown = named.find((name) => !benchmarks.has(name));
if (unknown !== undefined) {
  console.error(`Unknown benchmark ${unknown}. Choose from: ${[...benchmarks.keys()].join(', ')}.`);
  process.exit(2);
}

// The control planes and the scratch folder go with an exit, but not with a signal.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(3));

console.log(`${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}, Node.js ${process.version}`);
const bench = await Workbench.open();
for (const [name, benchmark] of benchmarks) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n${name}`);
  for await (const figure of benchmark(bench)) console.log(figureLine(figure));
}
process.exit(0);
