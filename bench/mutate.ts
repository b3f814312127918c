// npm run mutate -- [COUNT] [SEED] [MUTANT...]
// Changes the reference mechanically, and takes the suite for its test. A survivor is a change that no requirement failed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { Scratch } from '../helpers/system/scratch.js';
import type { Finding } from '../helpers/verdicts/finding.js';
import { shuffled } from '../helpers/world/random.js';
import { builtInCatalogue as catalogue } from '../runner/catalogue.js';
import { loadChosen, standIn } from '../runner/choose-target.js';
import { defaultNodes, runDefaults } from '../runner/options.js';
import { withWorkerPool, type WorkerPool } from '../runner/pool/pool.js';
import { buildMutants, type Mutant, writeMutant, writeTracer } from './support/mutants.js';

interface Trace {
  scenario: string;
  role: string;
  ms: number;
  /** The mutants whose code the scenario reaches. It cannot catch any other. */
  reaches: Set<string>;
}

const [count = 100, seed = 1, ...chosen] = process.argv.slice(2).map(Number);
const scratch = Scratch.create();
const program = join(scratch.folder('program'), 'mutants.mjs');
const selected = catalogue.requirements.map(({ id }) => id);
const runOf = (target = standIn()) => ({
  target,
  standIn: standIn(),
  folder: scratch.folder('run'),
  seed,
  nodes: defaultNodes,
  keep: false,
});
const runWith = (main: string) => runOf(loadChosen({ target: 'reference', set: [`main=${main}`] }, catalogue));

/** Ends at the first failure. Undefined when the worker broke. */
async function play(pool: WorkerPool, id: string, run: ReturnType<typeof runOf>): Promise<Finding[] | undefined> {
  const failed = new AbortController();
  const watching = { signal: failed.signal, failed: () => failed.abort() };
  return (await pool.play({ type: 'scenario', id, run, selected }, watching))?.findings;
}

async function trace(pool: WorkerPool, { id, role }: { id: string; role: string }): Promise<Trace> {
  const folder = scratch.folder('trace');
  writeTracer(join(folder, 'main.mjs'), program, join(folder, 'reached'));
  const startedAt = performance.now();
  const failure = (await play(pool, id, runWith(join(folder, 'main.mjs'))))?.find(({ verdict }) => verdict === 'fail');
  if (failure) throw new Error(`the unchanged reference fails ${failure.requirement} in ${id}: ${failure.reason}`);
  const reaches = new Set(readFileSync(join(folder, 'reached'), 'utf8').split('\n'));
  return { scenario: id, role, ms: performance.now() - startedAt, reaches };
}

/** By file and scenario. A scenario that has caught a file's mutants is the likeliest to catch its next. */
const catches = new Map<string, number>();

/** `doubted` is no failure, but an inconclusive verdict that also withholds conformance. */
async function fateOf(pool: WorkerPool, mutant: Mutant, traces: Trace[]): Promise<{ fate: string; by?: string }> {
  const main = join(scratch.folder('mutant'), 'main.mjs');
  writeMutant(main, program, mutant);
  const run = runWith(main);
  const caught = ({ scenario }: Trace): number => catches.get(`${mutant.file} ${scenario}`) ?? 0;
  // A controller also runs in the scenarios of the daemon and the operator, which come last.
  const own = ({ role }: Trace): number => Number(role === mutant.role);
  const reaching = traces
    .filter(({ reaches }) => reaches.has(mutant.id))
    .sort((a, b) => caught(b) - caught(a) || own(b) - own(a) || a.ms - b.ms);
  let doubt: string | undefined;
  for (const next of reaching) {
    const findings = await play(pool, next.scenario, run);
    const failure = findings?.find(({ verdict }) => verdict === 'fail');
    if (failure) {
      catches.set(`${mutant.file} ${next.scenario}`, caught(next) + 1);
      return { fate: 'caught', by: `${failure.requirement} in ${next.scenario}` };
    }
    doubt ??= findings ? findings.find(({ verdict }) => verdict === 'inconclusive')?.requirement : next.scenario;
  }
  return { fate: doubt ? 'doubted' : 'survived', by: doubt ?? `${reaching.length} scenarios reach it` };
}

const oneLine = (code: string): string => code.replace(/\s+/g, ' ').slice(0, 100);

const all = await buildMutants(program);
const sample =
  chosen.length > 0 ? all.filter(({ id }) => chosen.includes(Number(id))) : shuffled(all, seed).slice(0, count);
console.log(`${sample.length} of ${all.length} mutants, seed ${seed}`);
const interruption = new AbortController();
process.on('SIGINT', () => interruption.abort());
const fates: string[] = [];
const setup = { options: runDefaults, catalogue, roles: [], jobCount: Infinity, listener: { warn: console.error } };
await withWorkerPool({ ...setup, runs: [runOf()], signal: interruption.signal }, async (pool) => {
  const concurrency = pool.size;
  const traces = await pMap(catalogue.scenarios, (scenario) => trace(pool, scenario), { concurrency });
  const judge = async (mutant: Mutant): Promise<void> => {
    const { fate, by } = await fateOf(pool, mutant, traces);
    fates.push(fate);
    const { id, file, line, original, replacement } = mutant;
    console.log(`${fate.padEnd(8)} ${id} ${file}:${line}  ${oneLine(original)}  →  ${oneLine(replacement)}  (${by})`);
  };
  await pMap(sample, judge, { concurrency });
});
console.log(
  ['caught', 'doubted', 'survived'].map((name) => `${fates.filter((fate) => fate === name).length} ${name}`).join(', '),
);
