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
import { buildMutants, type Mutant, writeMain } from './support/mutants.js';

interface Trace {
  scenario: string;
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

/** Ends at the first failure. `findings` is undefined when the worker broke. */
async function play(
  pool: WorkerPool,
  id: string,
  mutants: Mutant[],
): Promise<{ findings?: Finding[]; reaches: Set<string> }> {
  const folder = scratch.folder('mutant');
  const [main, reached] = [join(folder, 'main.mjs'), join(folder, 'reached')];
  writeMain(main, program, reached, mutants);
  const failed = new AbortController();
  const watching = { signal: failed.signal, failed: () => failed.abort() };
  const result = await pool.play({ type: 'scenario', id, run: runWith(main), selected }, watching);
  return { findings: result?.findings, reaches: new Set(readFileSync(reached, 'utf8').split('\n')) };
}

async function trace(pool: WorkerPool, { id }: { id: string }): Promise<Trace> {
  const startedAt = performance.now();
  const { findings, reaches } = await play(pool, id, []);
  const failure = findings?.find(({ verdict }) => verdict === 'fail');
  if (failure) throw new Error(`the unchanged reference fails ${failure.requirement} in ${id}: ${failure.reason}`);
  return { scenario: id, ms: performance.now() - startedAt, reaches };
}

const fates = new Map<Mutant, 'caught' | 'doubted' | 'survived'>();
/** By mutant, a requirement that it left inconclusive, which also withholds conformance. */
const doubts = new Map<Mutant, string>();

function settle(mutant: Mutant, fate: 'caught' | 'doubted' | 'survived', by: string): void {
  if (fates.has(mutant)) return;
  fates.set(mutant, fate);
  const { id, file, line, original, replacement } = mutant;
  console.log(`${fate.padEnd(8)} ${id} ${file}:${line}  ${oneLine(original)}  →  ${oneLine(replacement)}  (${by})`);
}

/**
 * Most mutants pass most scenarios, so they play together, and a group that does not pass is halved. Only a mutant that
 * fails alone is caught. Those whose code another one kept from running play again. One may still undo another's
 * effect, which can only add survivors.
 */
async function search(pool: WorkerPool, scenario: string, mutants: Mutant[]): Promise<void> {
  const group = mutants.filter((mutant) => !fates.has(mutant));
  const [first, second] = group;
  if (!first) return;
  const { findings, reaches } = await play(pool, scenario, group);
  if (findings?.every(({ verdict }) => verdict === 'pass')) {
    const hidden = group.filter(({ id }) => !reaches.has(id));
    if (hidden.length < group.length) await search(pool, scenario, hidden);
    return;
  }
  if (second) {
    const halves = [group.slice(0, group.length / 2), group.slice(group.length / 2)];
    await Promise.all(halves.map((half) => search(pool, scenario, half)));
    return;
  }
  const failure = findings?.find(({ verdict }) => verdict === 'fail');
  if (failure) settle(first, 'caught', `${failure.requirement} in ${scenario}`);
  else doubts.set(first, findings?.find(({ verdict }) => verdict === 'inconclusive')?.requirement ?? scenario);
}

async function playAgainst(pool: WorkerPool, { scenario, reaches }: Trace, mutants: Mutant[]): Promise<void> {
  const reached = mutants.filter(({ id }) => reaches.has(id));
  const groups = [
    reached.filter((one) => !doubts.has(one)),
    ...reached.flatMap((one) => (doubts.has(one) ? [[one]] : [])),
  ];
  await Promise.all(groups.map((group) => search(pool, scenario, group)));
}

const oneLine = (code: string): string => code.replace(/\s+/g, ' ').slice(0, 100);

const all = await buildMutants(program);
const sample =
  chosen.length > 0 ? all.filter(({ id }) => chosen.includes(Number(id))) : shuffled(all, seed).slice(0, count);
console.log(`${sample.length} of ${all.length} mutants, seed ${seed}`);
const interruption = new AbortController();
process.on('SIGINT', () => interruption.abort());
const setup = { options: runDefaults, catalogue, roles: [], jobCount: Infinity, listener: { warn: console.error } };
await withWorkerPool({ ...setup, runs: [runOf()], signal: interruption.signal }, async (pool) => {
  const concurrency = pool.size;
  const traces = await pMap(catalogue.scenarios, (scenario) => trace(pool, scenario), { concurrency });
  const [shortest, ...others] = traces.sort((a, b) => a.ms - b.ms);
  // Alone, so that the mutants which break everything are looked for once.
  await playAgainst(pool, shortest, sample);
  await pMap(others, (next) => playAgainst(pool, next, sample), { concurrency });
  for (const mutant of interruption.signal.aborted ? [] : sample) {
    const reaching = traces.filter(({ reaches }) => reaches.has(mutant.id)).length;
    settle(mutant, doubts.has(mutant) ? 'doubted' : 'survived', doubts.get(mutant) ?? `${reaching} scenarios reach it`);
  }
});
const tally = (name: string): string => `${[...fates.values()].filter((fate) => fate === name).length} ${name}`;
console.log(['caught', 'doubted', 'survived'].map(tally).join(', '));
