import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { documentedFacts } from '../package/documented-suite.js';
import { filesUnder } from '../support/background-run.js';
import { controller, folderWith, targetFile } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';

const program = join(packageRoot, 'test/own-suites/repair-controller.mjs');
const target = targetFile(
  'timing: { settle: 250ms, progress: 10s }',
  'variables: { habit: careful }',
  controller(`[node, '${program}', '\${habit}']`),
);

const other = `
import { facts, kinds, pass, requirement, scenario, workload } from 'node-lifecycle-conformance';
const broken = facts({ name: 'other/broken', apiVersion: 'v1', kind: 'Node', extract: (node) => node.no.field });
const promised = (name, check) =>
  requirement({ id: 'other/' + name, level: 'core', role: 'controller', kind: 'liveness', promise: 'It does.', check });
const reads = promised('reads', (history) => pass(history.changesOf(broken).length + ' changes'));
const real = promised('real', () => pass('it ran'));
const run = ({ client }) => client.create(kinds.nodes, { metadata: { name: 'a' } });
export default {
  name: 'other', requirements: [reads, real], facts: [broken],
  scenarios: [scenario('reads', { judges: [reads], run }), scenario('real', { judges: [real], needs: ['controller-manager'], run })],
};`;

// Each trial holds more than half of the memory that one job may have.
const explored = `
import { workload } from 'node-lifecycle-conformance';
import repairs from './repairs.ts';
const held = new Set();
const [noted] = repairs.requirements;
const step = async ({ client, cluster, until }) => {
  const ballast = Buffer.allocUnsafe(300 * 2 ** 20);
  held.add(ballast);
  await repairs.scenarios[0].run({ client, cluster, until, faults: { timeOut() {} } }).finally(() => held.delete(ballast));
};
const nothing = async () => undefined;
export default {
  ...repairs,
  workload: workload({ name: 'repairs', owes: { controller: [noted] }, moves: [], prepare: nothing, steps: [{ name: 'repair', run: step }], converge: nothing }),
};`;

const outcomesIn = (folder) =>
  Object.fromEntries(
    readReport(folder).requirements.flatMap(({ id, verdict, reason }) =>
      /^(repairs|other)\//.test(id) ? [[id, `${verdict}: ${reason}`]] : [],
    ),
  );

describe("the manual's TypeScript suite, with an annotation and a kind of its own", () => {
  const cwd = folderWith({
    'repairs.ts': documentedFacts,
    'other.mjs': other,
    'explored.ts': explored,
    't.yaml': target,
  });
  const args = ['--target', 't.yaml', '--suite', 'repairs.ts'];

  it('passes a careful controller, beside a suite whose extractor throws and one that needs more of the cluster', async () => {
    const { all } = await nlc(['run', ...args, '--suite', 'other.mjs', '--only', 'repairs,other', '--out', 'a'], {
      cwd,
    });
    expect(outcomesIn(join(cwd, 'a')), all).to.deep.equal({
      'repairs/noted-first': 'pass: held for 1 closed ticket',
      'other/reads':
        "inconclusive: other/reads: the checker broke: the extractor of other/broken threw on a: Cannot read properties of undefined (reading 'field')",
      'other/real': 'skipped: the cluster lacks controller-manager',
    });
  });

  it('is explored by its own workload, with a limit on memory for each trial', async () => {
    const flags = ['--target', 't.yaml', '--suite', 'explored.ts', '--only', 'repairs', '--jobs', '2', '--out', 'c'];
    const { exitCode, all } = await nlc(['explore', ...flags], { cwd });
    expect(exitCode, all).to.equal(0);
    const [{ workload, schedules, tried, missed }] = JSON.parse(
      readFileSync(join(cwd, 'c/exploration.json'), 'utf8'),
    ).coverage;
    expect({ workload, schedules, played: tried + missed }).to.deep.equal({
      workload: 'repairs',
      schedules: 8,
      played: 8,
    });
  });

  it('fails a hasty one from code, which then ends by itself and leaves nothing behind, and the saved run says so offline', async () => {
    const code = `import { run } from ${JSON.stringify(join(packageRoot, 'dist/index.js'))};
      const listener = { failed: ({ requirement }) => console.log(requirement) };
      const options = { target: 't.yaml', set: ['habit=hasty'], suite: ['repairs.ts'], only: ['repairs'], listener };
      const { exitCode, report } = await run({ ...options, out: 'd' });
      console.log(exitCode, report.profiles.at(-1).result, (await import('node:fs')).readdirSync(process.env.TMPDIR));
      await run({ nodes: 0, onyl: [] }).catch((error) => console.log(error.message));`;
    const { all } = await execa(process.execPath, ['--input-type=module', '--eval', code], {
      cwd,
      all: true,
      env: { TMPDIR: newFolder() },
    });
    expect(all).to.match(
      /^repairs\/noted-first\n1 not-conformant \[\]\nThe options of run\(\) are wrong:\n.*"onyl".*nodes$/s,
    );
    expect(outcomesIn(join(cwd, 'd'))).to.deep.equal({
      'repairs/noted-first': 'fail: fan was closed before worker-1 noted it',
    });
    const { exitCode, stdout } = await nlc(['check', 'd', '--suite', 'repairs.ts'], { cwd });
    expect(exitCode, stdout).to.equal(1);
    expect(stdout).to.include('controller  repairs/tickets fan  closed = true').and.include('The reports agree');
  });
});

describe('the proxy suite', () => {
  it('loads as a suite outside the project, from the entry point alone', async () => {
    const source = join(packageRoot, 'suites/proxy');
    const files = filesUnder(source).map(({ path, text }) => [
      path.slice(source.length + 1),
      text
        .replace(/'[./]*authoring\.js'/, "'node-lifecycle-conformance'")
        .replace(/((?:id|name): )'proxy(?=['/])/g, "$1'copy"),
    ]);
    const cwd = folderWith({
      ...Object.fromEntries(files),
      'copy.ts': "export { proxy as default } from './suite.js';",
    });
    const { stdout, stderr } = await nlc(['list', '--json', '--suite', 'copy.ts'], { cwd });
    expect(stderr).to.equal('');
    const promisesOf = (name) => JSON.parse(stdout).flatMap(({ suite, promise }) => (suite === name ? [promise] : []));
    expect(promisesOf('copy')).to.deep.equal(promisesOf('proxy')).and.not.have.length(0);
  });
});
