import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { controller, folderWith, targetFile } from '../support/files.js';
import { nlc } from '../support/nlc.js';

const usage = '\nAdd --help to see the usage.';
const runMine = 'run --target t.yaml --only drain/recordons --jobs 1';

const mistakes = [
  ['a wrong flag', 'run --tagret x', `error: unknown option '--tagret'\n(Did you mean --target?)${usage}`],
  [
    'a flag for another cluster in the self-test',
    'selftest --kind-name a',
    'nlc: --kind-name is for --cluster kind. Leave it out, or choose that cluster.',
  ],
  [
    'a dialect in the playground',
    'up --target reference-dialect',
    'nlc: nlc up simulates an OpenShift cluster, which a target with a dialect cannot serve. Use nlc dev, or nlc run --keep.',
  ],
  ['a wrong command', 'rnu', `error: unknown command 'rnu'\n(Did you mean run?)${usage}`],
  [
    'a number out of range',
    'run --jobs 0',
    `error: option '--jobs <n>' argument '0' is invalid. Give a whole number from 1 to 32.${usage}`,
  ],
  [
    'more nodes than the limit',
    'run --nodes 5001',
    `error: option '--nodes <n>' argument '5001' is invalid. Give a whole number from 1 to 5000.${usage}`,
  ],
  [
    'an unknown id',
    'run --only drain/recovrs',
    'nlc: Unknown requirement or suite drain/recovrs. Did you mean drain/recovers? nlc list shows them all.',
  ],
  [
    'an id without its suite',
    'run --only recovers',
    'nlc: Unknown requirement or suite recovers. Did you mean drain/recovers? nlc list shows them all.',
  ],
  [
    'an unknown defect',
    'run --defect cordon-one',
    'nlc: Unknown defect cordon-one. Did you mean cordon-once? nlc list --defects shows them all.',
  ],
  [
    'an unknown target',
    'run --target refrence',
    'nlc: refrence is neither a built-in target nor a file. Did you mean reference?',
  ],
  [
    'an unknown variable',
    'run --set styl=poll',
    'nlc: --set styl: the target reference has no such variable. Did you mean style?',
  ],
  [
    'a setting with no value',
    'run --set style',
    'nlc: --set takes KEY=VALUE, such as --set controller=./bin/controller.',
  ],
  [
    'a required profile that would be skipped',
    'run --require drain:controller --only drain/recovers',
    'nlc: --require drain:controller: drain/uncordon-ack-true would be skipped (not selected). Make it run, or require less.',
  ],
  ['a missing target file', runMine, 'nlc: The target file t.yaml does not exist.'],
  [
    'a misspelt field',
    runMine,
    'nlc: t.yaml:5: roles.controller.comand: unknown field. Did you mean command?',
    targetFile('roles:', '  controller:', '    comand: [sleep]'),
  ],
  [
    'a field of the wrong type',
    runMine,
    'nlc: t.yaml:5: roles.controller.command: expected a list such as [program, argument, ...].',
    targetFile('roles:', '  controller:', '    command: sleep 1'),
  ],
  [
    'a missing binary',
    runMine,
    'nlc: t.yaml:3: roles.controller.command: the program ./bin/mine does not exist. Build it, or correct its path.',
    targetFile(controller('[bin/mine]')),
  ],
  [
    'a missing binary for a built-in target',
    'run --target openshift-mco --set controller=./mine',
    'nlc: controller is set to ./mine, which does not exist. Correct it with --set controller=PATH.',
  ],
  [
    'a target that exits at its first start',
    runMine,
    'nlc: The controller did not survive its first start. It exited with code 7. Its last lines:\n    no config\nCheck its command in the target file.',
    targetFile(controller("[sh, -c, 'echo no config >&2; exit 7']")),
  ],
  [
    'a folder with no control plane',
    'run --only drain/recordons --assets nowhere',
    'nlc: nowhere does not hold the programs etcd and kube-apiserver. Correct --assets or KUBEBUILDER_ASSETS, or leave both out to have them installed.',
  ],
  [
    'a folder that is no saved run',
    'check .',
    'nlc: . is not a saved run: it has no run.json. Name the folder that nlc run wrote.',
  ],
];

describe('nlc exits with 2 and one message for', () => {
  for (const [mistake, args, message, file] of mistakes) {
    it(mistake, async () => {
      const cwd = folderWith(file ? { 't.yaml': file } : {});
      const { exitCode, stderr } = await nlc(args.split(' '), { cwd });
      expect(stderr.replace(/^Installing etcd.*\n/, '').replace(cwd, '.')).to.equal(message);
      expect(exitCode).to.equal(2);
    });
  }

  it("an --out folder with someone else's files, which it leaves alone", async () => {
    const cwd = folderWith({ 'out/report.json': 'mine' });
    const { exitCode, stderr } = await nlc(['run', '--only', 'drain/recordons', '--out', 'out'], { cwd });
    expect(stderr).to.equal(
      'nlc: Cannot write the results to out: it holds report.json, which nlc did not write. Name another folder with --out.',
    );
    expect(exitCode).to.equal(2);
    expect(readFileSync(join(cwd, 'out/report.json'), 'utf8')).to.equal('mine');
    expect(existsSync(join(cwd, 'out/run.json'))).to.equal(false);
  });
});
