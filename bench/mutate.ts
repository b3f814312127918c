// npm run mutate -- [COUNT] [SEED]
// Changes the reference mechanically, and takes the suite for its test. A survivor is a change that no requirement failed.
import { join } from 'node:path';
import pMap from 'p-map';
import { Scratch } from '../helpers/system/scratch.js';
import { shuffled } from '../helpers/world/random.js';
import { builtInCatalogue as catalogue } from '../runner/catalogue.js';
import { loadChosen, standIn } from '../runner/choose-target.js';
import { defaultNodes, runDefaults } from '../runner/options.js';
import { withWorkerPool, type WorkerPool } from '../runner/pool/pool.js';
import { allMutants, buildMutant, type Mutant } from './support/mutants.js';

const [count = 100, seed = 1] = process.argv.slice(2).map(Number);
const scratch = Scratch.create();
const selected = catalogue.requirements.map(({ id }) => id);
const runOf = (target = standIn()) => ({
  target,
  standIn: standIn(),
  folder: scratch.folder('run'),
  seed,
  nodes: defaultNodes,
  keep: false,
});

/** By file and scenario. A scenario that has caught a file's mutants is the likeliest to catch its next. */
const catches = new Map<string, number>();

/** `caught` is a failure. `doubted` is no failure, but an inconclusive verdict that also withholds conformance. */
async function fateOf(
  pool: WorkerPool,
  mutant: Mutant,
): Promise<{ fate: 'caught' | 'doubted' | 'survived'; by?: string }> {
  const main = join(scratch.folder('mutant'), 'main.mjs');
  await buildMutant(mutant, main);
  const run = runOf(loadChosen({ target: 'reference', set: [`main=${main}`] }, catalogue));
  const rank = ({ id, slow }: { id: string; slow?: boolean }): number =>
    catches.get(`${mutant.file} ${id}`) ?? (slow ? -1 : 0);
  // A controller also runs in the scenarios of the daemon and the operator.
  const own = catalogue.scenarios.filter(
    ({ role }) => role === mutant.role || (mutant.role === 'controller' && role !== 'windows'),
  );
  let doubt: string | undefined;
  for (const { id } of own.toSorted((a, b) => rank(b) - rank(a))) {
    const failed = new AbortController();
    const result = await pool.play(
      { type: 'scenario', id, run, selected },
      { signal: failed.signal, failed: () => failed.abort() },
    );
    const failure = result?.findings.find(({ verdict }) => verdict === 'fail');
    if (failure) {
      catches.set(`${mutant.file} ${id}`, Math.max(0, rank({ id })) + 1);
      return { fate: 'caught', by: failure.requirement };
    }
    doubt ??= result ? result.findings.find(({ verdict }) => verdict === 'inconclusive')?.requirement : id;
  }
  return { fate: doubt ? 'doubted' : 'survived', by: doubt };
}

const oneLine = (code: string): string => code.replace(/\s+/g, ' ').slice(0, 100);

const all = await allMutants();
const sample = shuffled(all, seed).slice(0, count);
console.log(`${sample.length} of ${all.length} mutants, seed ${seed}`);
const interruption = new AbortController();
process.on('SIGINT', () => interruption.abort());
const fates: string[] = [];
const setup = { options: runDefaults, catalogue, roles: [], jobCount: Infinity, listener: { warn: console.error } };
await withWorkerPool({ ...setup, runs: [runOf()], signal: interruption.signal }, (pool) =>
  pMap(
    sample,
    async (mutant) => {
      const { fate, by = '' } = await fateOf(pool, mutant);
      fates.push(fate);
      const { file, line, original, replacement } = mutant;
      console.log(
        `${fate.padEnd(8)} ${file}:${line}  ${oneLine(original)}  →  ${oneLine(replacement)}  ${by}`.trimEnd(),
      );
    },
    { concurrency: pool.size },
  ),
);
console.log(
  ['caught', 'doubted', 'survived'].map((name) => `${fates.filter((fate) => fate === name).length} ${name}`).join(', '),
);
