import { join } from 'node:path';
import { expect } from 'chai';
import { SetupError } from '../../helpers/system/setup-error.js';
import { rolesFor } from '../../targets/launcher.js';
import { maxNesting, maxTargetBytes } from '../../targets/source-file.js';
import { loadTarget } from '../../targets/target.js';
import { controller, folderWith, targetFile } from '../support/files.js';

const known = new Map([['drain/recovers', ['drain/storm']]]);
const program = '#!/bin/sh\necho "mine v4.10.3"\n';
const runsProgram = controller('[./program]');
let folder: string;

/** Loads the first of the files. A program lies beside it. */
function load(files, set = {}) {
  const named = typeof files === 'string' || Buffer.isBuffer(files) ? { 't.yaml': files } : files;
  folder = folderWith({ program, ...named });
  return loadTarget({ name: join(folder, Object.keys(named)[0]), set: new Map(Object.entries(set)), known });
}

const commandOf = (target) =>
  rolesFor('controller', target, target).controller.command.map((word) => word.replace(folder, '.'));

function complaint(files, set?) {
  try {
    load(files, set);
  } catch (error) {
    expect(error).to.be.instanceOf(SetupError);
    return error.message.replaceAll(`${folder}/`, '');
  }
  return expect.fail('it was accepted');
}

describe('a target file', () => {
  describe('reads the same', () => {
    const text = targetFile(
      'identity: { project: café, version: 4.10 }',
      'roles:',
      '  controller:',
      '    command: [./program, 0644, 8080, true]',
      '    files:',
      '      config: |',
      '        one',
      '        two',
    );
    const role = { command: ['./program', '0644', 8080, true], files: { config: 'one\ntwo\n' } };
    const json = {
      version: 1,
      name: 'mine',
      identity: { project: 'café', version: '4.10' },
      roles: { controller: role },
    };
    for (const [form, files] of Object.entries({
      'as plain YAML': text,
      'with a byte order mark': `\uFEFF${text}`,
      'with CRLF': text.replaceAll('\n', '\r\n'),
      'with CR': text.replaceAll('\n', '\r'),
      'in UTF-16': Buffer.from(`\uFEFF${text}`, 'utf16le'),
      'with its version in quotes': text.replace('version: 1', 'version: "1"'),
      'with version 1.0': text.replace('version: 1', 'version: 1.0'),
      'between document marks': `---\n${text}---\n`,
      'as JSON with tabs': { 't.json': JSON.stringify(json, null, '\t') },
    })) {
      it(form, () => {
        const target = load(files);
        expect(commandOf(target)).to.deep.equal(['./program', '0644', '8080', 'true']);
        expect(target.identity).to.deep.equal({ project: 'café', version: '4.10' });
        expect(target.roles.controller.files).to.deep.equal(role.files);
      });
    }
  });

  it('holds anchors under x- fields, and may use one 120 times', () => {
    const objects = Array(120).fill('  - { apiVersion: v1, kind: ConfigMap, metadata: { name: a, labels: *labels } }');
    const anchors = ['x-role: &role { command: [./program], x-note: mine }', 'x-labels: &labels { a: b }'];
    const target = load(targetFile(...anchors, 'roles: { controller: *role }', 'objects:', ...objects));
    expect(commandOf(target)).to.deep.equal(['./program']);
    expect(target.roles.controller.objects.map(({ metadata }) => metadata.labels)).to.deep.equal(
      Array(120).fill({ a: 'b' }),
    );
  });

  it('reads yes as true where a boolean belongs, and as a word elsewhere', () => {
    const target = load(
      targetFile('variables: { it: { default: no, secret: yes } }', controller("[./program, on, '${it}']")),
    );
    expect([commandOf(target), target.secrets]).to.deep.equal([['./program', 'on', 'no'], ['no']]);
  });

  it('reads modes and booleans in its objects as kubectl does, and keeps what can only be text', () => {
    const object =
      '{ apiVersion: v1, kind: K, metadata: { name: n }, data: { a: 0644 }, spec: { mode: 0644, paused: yes, replicas: 2.0, version: 4.0, channel: 4.10 } }';
    expect(load(targetFile(runsProgram, `objects: [${object}]`)).roles.controller.objects[0]).to.deep.include({
      data: { a: '0644' },
      spec: { mode: 420, paused: true, replicas: 2, version: '4.0', channel: '4.10' },
    });
  });

  it('takes paths from its own folder, with spaces and accents', () => {
    const target = load({
      'mes opérateurs/t.yaml': targetFile(controller("['bin é/my program', ../config, plain/word]")),
      'mes opérateurs/bin é/my program': program,
    });
    expect(commandOf(target)).to.deep.equal(['./mes opérateurs/bin é/my program', './config', 'plain/word']);
  });

  it('reads an exit code in quotes or with a point as a number', () => {
    const answers = "[{ match: a, exitCode: '3' }, { match: b, exitCode: 4.0 }]";
    const target = load(
      targetFile(`roles: { windows: { command: [./program], windowsHost: { commands: ${answers} } } }`),
    );
    expect(target.roles.windows.windows.commands.map(({ exitCode }) => exitCode)).to.deep.equal([3, 4]);
  });

  it("lets a role's timing win over the file's, and that over the default", () => {
    const timingOf = (...lines) => load(targetFile(...lines)).roles.controller.timing;
    expect(timingOf(runsProgram)).to.deep.equal({ settleMs: 2000, progressMs: 10_000 });
    expect(
      timingOf('timing: { settle: 1.5s, progress: 1s }', controller('[./program], timing: { progress: 2m }')),
    ).to.deep.equal({ settleMs: 1500, progressMs: 120_000 });
  });

  describe('with variables', () => {
    const using = (variables, word = '${it}') =>
      targetFile(`variables: { ${variables} }`, controller(`[./program, '${word}']`));
    const valueOf = (file, set?) => commandOf(load(file, set))[1];

    it('fills them in, also within each other', () => {
      expect(valueOf(using("it: 'a-${other}', other: 7"))).to.equal('a-7');
    });

    it('takes a value from --set as it is', () => {
      expect(valueOf(using('it: a'), { it: '${x} $& b=c' })).to.equal('${x} $& b=c');
    });

    it('leaves $${name} as text', () => {
      expect(valueOf(using('it: a', '$${it}'))).to.equal('${it}');
    });

    it('takes a path from the file, but one from --set from the working folder', () => {
      expect(valueOf(using('it: ./x'))).to.equal('./x');
      expect(valueOf(using('it: ./x'), { it: './y' })).to.equal(join(process.cwd(), 'y'));
    });

    it("reads one from a command's output, unless it is set", () => {
      const file = using("it: { command: [./program], match: 'v(\\S+)' }");
      expect(valueOf(file)).to.equal('4.10.3');
      expect(valueOf(file, { it: '5' })).to.equal('5');
    });

    it('keeps a secret out of the arguments that repeat the run, and out of complaints', () => {
      expect(load(using('it: { secret: true }'), { it: 'hunter22' })).to.deep.include({
        secrets: ['hunter22'],
        settings: ['--set', 'it=...'],
      });
      expect(complaint(using('it: { secret: true, command: [./program], match: nothing }'))).to.equal(
        't.yaml:3: variables.it.match: does not match the output. Give the value with --set it=VALUE.',
      );
    });

    it('leaves out a role whose program is not set, with all that only it needs', () => {
      const roles = "roles: { controller: { command: [./program] }, daemon: { command: ['${it}', '${more}'] } }";
      expect(load(targetFile('variables: { it: null, more: null }', roles)).roles).to.have.all.keys('controller');
    });
  });

  describe('that extends another', () => {
    const namespace = (name) => `objects: [{ apiVersion: v1, kind: Namespace, metadata: { name: ${name} } }]`;
    const base = targetFile(
      'variables: { data: { default: ./data }, stamp: { command: [./tool] } }',
      namespace('first'),
      'expectedFailures: { drain/recovers: BUG-1 }',
      'roles:',
      "  controller: &role { command: [./tool, '${data}', '${stamp}'], env: { A: 1, B: 2 } }",
      '  operator: *role',
    );
    const extending = (...lines) =>
      load({ 't.yaml': targetFile('extends: base/b.yaml', ...lines), 'base/b.yaml': base, 'base/tool': program });

    it('takes each path from the file that names it, also through an alias', () => {
      const target = extending();
      expect(commandOf(target)).to.deep.equal(['./base/tool', './base/data', 'mine v4.10.3']);
      expect(target.roles.operator.command).to.deep.equal(target.roles.controller.command);
      expect(commandOf(extending('variables: { data: ./data }'))[1]).to.equal('./data');
      expect(commandOf(extending('variables: { data: { description: Mine } }'))[1]).to.equal('./base/data');
    });

    it('merges mappings, replaces a command and adds to the objects', () => {
      const target = extending(namespace('second'), controller('[./program], env: { B: 3 }'));
      expect(commandOf(target)).to.deep.equal(['./program']);
      expect(target.roles.controller.env).to.deep.equal({ A: '1', B: '3' });
      expect(target.roles.controller.objects.map(({ metadata }) => metadata.name)).to.deep.equal(['first', 'second']);
    });

    it("puts a value in the place of a variable's command", () => {
      for (const entry of ['fixed', '{ default: fixed }'])
        expect(commandOf(extending(`variables: { stamp: ${entry} }`))[2]).to.equal('fixed');
    });

    it('drops a role or an expected failure with null', () => {
      expect(extending().expectedFailures).to.deep.equal({ 'drain/recovers': { reason: 'BUG-1' } });
      const target = extending('roles: { operator: null }', 'expectedFailures: { drain/recovers: null }');
      expect(target.roles).to.have.all.keys('controller');
      expect(target.expectedFailures).to.deep.equal({});
    });

    it('can extend a built-in target', () => {
      const target = load(targetFile('extends: reference', 'variables: { style: poll }'));
      expect(target.name).to.equal('mine');
      expect(commandOf(target)).to.include('--style=poll');
    });

    it('blames the file that holds the mistake', () => {
      expect(
        complaint({ 't.yaml': targetFile('extends: b.yaml'), 'b.yaml': targetFile('', controller('[./x]')) }),
      ).to.equal('b.yaml:4: roles.controller.command: the program x does not exist. Build it, or correct its path.');
    });

    it('refuses a cycle', () => {
      expect(complaint({ 't.yaml': targetFile('extends: b.yaml'), 'b.yaml': targetFile('extends: t.yaml') })).to.equal(
        'b.yaml:3: extends: t.yaml leads back to itself. Remove the cycle.',
      );
    });
  });

  describe('at its limits', () => {
    it('may be as large as the limit, and no larger', () => {
      const padded = (bytes) => targetFile(runsProgram).padEnd(bytes, '#');
      expect(load(padded(maxTargetBytes)).name).to.equal('mine');
      expect(complaint(padded(maxTargetBytes + 1))).to.equal(
        't.yaml is larger than the limit of 1048576 bytes for a target file.',
      );
    });

    it('may be nested as deep as the limit, and no deeper', () => {
      // The file, its list of objects and the object are three levels.
      const nested = (levels) =>
        targetFile(
          runsProgram,
          `objects: [{ apiVersion: v1, kind: K, metadata: { name: n }, x: ${'['.repeat(levels - 3)}1${']'.repeat(levels - 3)} }]`,
        );
      expect(load(nested(maxNesting)).name).to.equal('mine');
      for (const levels of [maxNesting + 1, 20_000])
        expect(complaint(nested(levels))).to.equal('t.yaml:4: nested deeper than the limit of 40 levels');
    });

    it('may not multiply itself through aliases', () => {
      const tenfold = (level) => `k${level + 1}: &k${level + 1} [${Array(10).fill(`*k${level}`)}]`;
      expect(complaint(targetFile('k0: &k0 [x]', ...[...Array(9).keys()].map(tenfold)))).to.match(
        /^t.yaml:1: its aliases cannot be expanded/,
      );
    });
  });

  describe('is refused with', () => {
    const mistakes = [
      ['', ':1: expected a mapping with version, name and roles.'],
      [Buffer.from('name: café', 'latin1'), ' is not UTF-8 text. Save it as UTF-8.'],
      ['name: mine\n', ':1: version: is missing. Add it.'],
      ['version: 2\nfuture: true\n', ':1: version: is newer than this nlc, which reads version 1. Upgrade nlc.'],
      [targetFile('name: again'), ':3: this field is given twice. Remove one.'],
      [targetFile('---', 'name: again'), ':3: a target file holds one YAML document'],
      [targetFile('roles:', '\tcontroller: {}'), ':4: not valid YAML. Indent with spaces.'],
      [`\`\`\`yaml\n${targetFile('```')}`, ':1: not valid YAML. Remove the ``` lines.'],
      [
        'version:\u00a01\nname: mine\n',
        ':1: not valid YAML. Replace the no-break space in this line with a plain one.',
      ],
      [targetFile(controller('[${it}]')), ':3: not valid YAML. Inside [ ] or { }, put quotes around "${name}".'],
      [targetFile('timing:'), ':3: timing: is empty. Give it a value.'],
      [
        targetFile('timing: { <<: { settle: 2 } }'),
        ':3: timing.settle: expected a duration with its unit, such as 500ms, 2s or 3m.',
      ],
      [
        targetFile('timing: { settle: 10ms }'),
        ':3: timing.settle: must be at least 250ms, or a target that is merely slow would be misjudged.',
      ],
      [
        targetFile('variables:', '  it: { secert: true }'),
        ':4: variables.it.secert: unknown field. Did you mean secret?',
      ],
      [targetFile('variables: { port: 1 }'), ':3: variables.port: nlc sets this variable itself. Choose another name.'],
      [targetFile("variables: { it: '${it}' }", controller("['${it}']")), ':3: variables.it: ${it} depends on itself.'],
      [
        targetFile(controller("[./program, '${kubeconfg}']")),
        ':3: roles.controller.command[1]: ${kubeconfg} is not a variable. Did you mean kubeconfig? Write $${kubeconfg} for that text itself.',
      ],
      [
        targetFile(controller('[./t.yaml]')),
        ':3: roles.controller.command: the program t.yaml is not an executable file. Build it, or correct its path.',
      ],
      [
        targetFile(controller('[./program], files: { ../out: text }')),
        ':3: roles.controller.files.../out: must be a relative path inside ${folder}.',
      ],
      [targetFile('extends: b.yaml'), ':3: extends: The target file b.yaml does not exist.'],
      [targetFile('extends: /'), ':3: extends: / is not a file. Name a target file, or a built-in target.'],
      [
        targetFile('expectedFailures: { drain/recover: x }'),
        ':3: expectedFailures.drain/recover: unknown requirement. Did you mean drain/recovers?',
      ],
      [
        targetFile('expectedFailures: { drain/recovers: { reason: x, scenarios: [drain/strom] } }'),
        ':3: expectedFailures.drain/recovers.scenarios: unknown scenario drain/strom. Did you mean drain/storm?',
      ],
    ];
    for (const [file, message] of mistakes)
      it(`t.yaml${message}`, () => expect(complaint(file)).to.equal(`t.yaml${message}`));
  });
});
