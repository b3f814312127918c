import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { builtInCatalogue as catalogue } from '../../runner/catalogue.js';
import { chooseTarget } from '../../runner/choose-target.js';
import { Changes } from '../../runner/dev/changes.js';
import { planFor } from '../../runner/lab.js';
import { runDefaults } from '../../runner/options.js';
import { judgedIn, scenariosToRun, selectedIn } from '../../runner/plan.js';
import { filesOf } from '../../runner/target-files.js';
import { folderWith, targetFile } from '../support/files.js';
import { nlc } from '../support/nlc.js';

const storm = 'drain/a-storm-of-timeouts-hits-masters-and-workers';
const reference = chooseTarget(runDefaults, catalogue);
const planOf = (options, target = {}) =>
  planFor(catalogue, { ...runDefaults, ...options }, { ...reference, ...target });
const ids = (all) => all.map(({ id }) => id);

describe('--only', () => {
  it('plays a scenario alone, where any safety promise can still fail', () => {
    const plan = planOf({ only: [storm] });
    expect(ids(scenariosToRun(catalogue, plan))).to.deep.equal([storm]);
    expect(ids(selectedIn(catalogue, plan))).to.have.members(['drain/recovers', 'drain/max-unavailable']);
    expect(ids(judgedIn(catalogue, plan)))
      .to.include('drain/uncordon-ack-true')
      .and.not.include('drain/survives-restart');
    expect(plan.requirements['drain/recovers'].leftOut).to.include('drain/uncordon-times-out-before-it-commits');
  });

  it('takes the id of every scenario, since no requirement or suite has one of them', () => {
    const all = ids([...catalogue.scenarios, ...catalogue.liveScenarios]);
    expect(all.filter((id) => ids(catalogue.requirements).includes(id))).to.deep.equal([]);
  });

  it('takes a profile, and adds names to each other', () => {
    const selected = selectedIn(catalogue, planOf({ only: ['drain:daemon', 'drain/recovers', storm] }));
    expect(ids(selected)).to.include.members(['drain/one-reboot', 'drain/recovers']).and.not.include('drain/recordons');
    expect(planOf({ only: ['drain/recovers', storm] }).requirements['drain/recovers'].leftOut).to.equal(undefined);
  });

  it('counts an extended requirement whose own scenario is named', () => {
    const { id, judges } = catalogue.scenarios.find(({ judges }) => judges.every(({ level }) => level === 'extended'));
    expect(planOf({ only: [id] }).named).to.have.members(ids(judges));
    expect(planOf({ only: ['drain:controller', storm] }).named).to.deep.equal([]);
  });

  it('refuses a misspelt scenario, one for another cluster, and a part of what is required', () => {
    expect(() => planOf({ only: [`${storm}s`] })).to.throw(`Did you mean ${storm}?`);
    expect(() => planOf({ only: [catalogue.liveScenarios[0].id] })).to.throw('is a scenario for another --cluster');
    expect(() => planOf({ only: [storm], require: ['drain:controller'] })).to.throw('would be skipped');
  });

  it('finds its names in nlc list', async () => {
    const { stdout } = await nlc(['list']);
    for (const id of ids([...catalogue.requirements, ...catalogue.scenarios])) expect(stdout).to.include(`${id} `);
  });
});

describe('claims', () => {
  it('take a suite for all of its profiles', () => {
    expect(planOf({}, { claims: ['drain', 'drain:daemon'] }).claims).to.have.members([
      'drain:controller',
      'drain:daemon',
    ]);
  });

  it('are refused when misspelt, or when the target cannot meet them', () => {
    expect(() => planOf({}, { claims: ['drain:controler'] })).to.throw('Did you mean drain:controller?');
    const roles = { controller: reference.roles.controller };
    expect(() => planOf({}, { claims: ['drain:daemon'], roles })).to.throw('(the target has no daemon role)');
  });
});

describe('the files that nlc dev watches', () => {
  it("are noticed after a build has replaced their folder, and nlc's own are not", async () => {
    const folder = folderWith({ 'bin/program': 'old', 'src/a.py': '', 'src/results/report.json': '' });
    const changes = new Changes([join(folder, 'src/results')]);
    const next = () => changes.next(new AbortController().signal);
    changes.watch([join(folder, 'src'), join(folder, 'bin/program')]);
    for (const name of ['src/results/report.json', 'src/.a.py.swp']) writeFileSync(join(folder, name), 'new');
    rmSync(join(folder, 'bin'), { recursive: true });
    expect(await next()).to.equal(join(folder, 'bin/program'));
    mkdirSync(join(folder, 'bin'));
    writeFileSync(join(folder, 'bin/program'), 'new');
    expect(await next()).to.equal(join(folder, 'bin/program'));
    writeFileSync(join(folder, 'src/b.py'), '');
    expect(await next()).to.equal(join(folder, 'src/b.py'));
  });

  it('include the manifests, and one that is added to their folder', async () => {
    const manifest = (name) => `{ apiVersion: v1, kind: Namespace, metadata: { name: ${name} } }`;
    const folder = folderWith({
      't.yaml': targetFile('extends: reference', 'manifests: [./deploy]'),
      'deploy/a.yaml': manifest('a'),
    });
    const changes = new Changes([]);
    changes.watch(filesOf(chooseTarget({ target: join(folder, 't.yaml') }, catalogue)));
    for (const file of ['deploy/a.yaml', 'deploy/b.yaml'].map((name) => join(folder, name))) {
      writeFileSync(file, manifest('another'));
      expect(await changes.next(AbortSignal.timeout(10_000))).to.equal(file);
    }
  });
});
