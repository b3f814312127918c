import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { parse } from 'yaml';
import { ensureAssets } from '../../clusters/local/assets.js';
import { packageRoot } from '../../helpers/system/package.js';
import { documentedFacts, documentedSuite } from './documented-suite.js';

const releasedNames = JSON.parse(readFileSync(join(packageRoot, 'test/fixtures/released-names-d2c9637.json'), 'utf8'));
const tsc = join(packageRoot, 'node_modules/.bin/tsc');

describe('the package', function () {
  this.timeout(600_000);
  let folder;
  after(() => rmSync(folder, { recursive: true, force: true }));

  before(async () => {
    chmodSync((folder = mkdtempSync('/tmp/nlc-test-')), 0o755);
    await execa(process.execPath, ['scripts/types.js'], { cwd: packageRoot });
    // The other files are built already, and a build now would pull them away under other tests.
    const { stdout } = await execa('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder], {
      cwd: packageRoot,
    });
    const install = ['install', '--prefix', folder, '--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
    await execa('npm', [...install, join(folder, stdout.split('\n').at(-1))], { cwd: folder });
  });

  it("has types that fit the manual's suites and the released paths, and that catch a mistake", async () => {
    const mistakes = [
      '// @ts-expect-error',
      "scenario('a', { judges: [keepsLabels], run: ({ workers }) => workers.addNoodle() });",
    ];
    writeFileSync(join(folder, 'acme.mts'), [documentedSuite, ...mistakes].join('\n'));
    writeFileSync(join(folder, 'repairs.mts'), documentedFacts);
    const released = [
      "import type { Stage } from 'node-lifecycle-conformance/dist/types/helpers/scenario/stage.js';",
      "import type { World } from 'node-lifecycle-conformance/dist/types/suites/api.js';",
      'export const uses = (stage: Stage, world: World) => [stage.cast.controller, world.silence()];',
    ];
    writeFileSync(join(folder, 'released.mts'), released.join('\n'));
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
    const { all } = await execa(tsc, [...flags, 'acme.mts', 'repairs.mts', 'released.mts'], {
      cwd: folder,
      all: true,
      reject: false,
    });
    expect(all).to.equal('');
  });

  it('has a manual with no dead link', () => {
    const root = join(folder, 'node_modules/node-lifecycle-conformance');
    const pages = readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
    const prose = (path) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');
    const anchorsOf = (path) =>
      prose(path)
        .match(/^#+ .*/gm)
        .map((heading) =>
          heading
            .replace(/^#+ |[^\w -]/g, '')
            .replaceAll(' ', '-')
            .toLowerCase(),
        );
    const links = ['README.md', ...pages].flatMap((page) =>
      [...prose(join(root, page)).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([link, file, anchor]) => {
        const path = file ? join(root, dirname(page), file) : join(root, page);
        return { where: `${page}: ${link}`, lives: existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) };
      }),
    );
    expect(links).to.have.length.above(50);
    expect(links.flatMap(({ where, lives }) => (lives ? [] : where))).to.deep.equal([]);
  });

  it('can be imported by its name, and by the path of a file', async () => {
    const code = `const { pass } = await import('node-lifecycle-conformance');
      const deep = await import('node-lifecycle-conformance/dist/helpers/verdicts/requirement.js');
      console.log(pass('both').reason, pass === deep.pass);`;
    const { stdout } = await execa(process.execPath, ['--input-type=module', '--eval', code], { cwd: folder });
    expect(stdout).to.equal('both true');
  });

  it('has every released path, with its released names', async () => {
    const code = `globalThis.describe = () => undefined;
      for (const [path, names] of Object.entries(JSON.parse(process.argv[1]))) {
        const loaded = await import('node-lifecycle-conformance/dist/' + path);
        for (const name of names) if (loaded[name] === undefined) console.log(path, 'lacks', name);
      }`;
    const importAll = (paths) =>
      execa(process.execPath, ['--input-type=module', '--eval', code, JSON.stringify(paths)], { cwd: folder });
    expect((await importAll(releasedNames)).stdout).to.equal('');
    // A file that lost names gets them back from files that import it, which must work whichever is loaded first.
    const moved = Object.keys(parse(readFileSync(join(packageRoot, 'compat/moved.yaml'), 'utf8')));
    const split = moved.filter((path) => existsSync(join(packageRoot, `${path}.ts`))).map((path) => `${path}.js`);
    expect(split).to.include('helpers/kube/kinds.js');
    for (const path of split) expect((await importAll({ [path]: releasedNames[path] })).stdout).to.equal('');
  });

  it('runs a program that was written against the release', async () => {
    cpSync(join(packageRoot, 'test/package/released-program.mjs'), join(folder, 'released.mjs'));
    const { all } = await execa(process.execPath, ['released.mjs'], { cwd: folder, all: true, reject: false });
    expect(all).to.equal('pass 0\ncontroller controller 2\ntrue');
  });

  it('runs from npm pack, under a user id that has no account and a read-only home', async () => {
    const { etcd, apiServer } = await ensureAssets(undefined, console.error);
    const [assets, home, work] = ['assets', 'home', 'work'].map((name) => join(folder, name));
    for (const path of [assets, home, work]) mkdirSync(path);
    cpSync(etcd, join(assets, 'etcd'), { dereference: true });
    cpSync(apiServer, join(assets, 'kube-apiserver'), { dereference: true });
    chmodSync(home, 0o555);
    chmodSync(work, 0o777);

    const user = process.getuid() === 0 && { uid: 1_000_620_000, gid: 1_000_620_000 };
    const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
    const args = ['run', '--only', 'scale/node-joins', '--assets', assets];
    const { exitCode, all } = await execa(join(folder, 'node_modules/.bin/nlc'), args, {
      cwd: work,
      env,
      extendEnv: false,
      all: true,
      reject: false,
      ...user,
    });
    expect(exitCode, all).to.equal(0);
    expect(all).to.include('✓ scale/node-joins').and.not.include('warning');
  });
});
