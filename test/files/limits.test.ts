// Small files that stand for much work, and large ones that are nothing. Each is given to the command, with a small heap.
import { appendFileSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { backtracks, matchPattern } from '../../helpers/system/pattern.js';
import { controller, folderWith, targetFile } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';

const smallHeap = { env: { NODE_OPTIONS: '--max-old-space-size=200' } };
const levels = (count, line) => [...Array(count).keys()].map(line);
const echo = (word) => controller(`[/bin/echo, '${word}']`);

async function expectRefusal(args, cwd, message) {
  const { exitCode, stderr } = await nlc(args, { cwd, ...smallHeap });
  expect(stderr)
    .to.match(message)
    .and.not.match(/^\s+at /m);
  expect(exitCode).to.equal(2);
}

const aliasBomb = ['x-0: &a0 []', ...levels(11, (n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`)];
const mergeBomb = ['x-0: &a0 {}', ...levels(11, (n) => `x-${n + 1}: &a${n + 1} { <<: [${Array(9).fill(`*a${n}`)}] }`)];

describe('exit code 2 is the answer to', () => {
  for (const [what, [lines, message]] of Object.entries({
    'an alias bomb of empty lists': [aliasBomb, /t.yaml:1: its aliases cannot be expanded/],
    'one of merge keys': [mergeBomb, /t.yaml:1: its aliases cannot be expanded/],
    'a million closing brackets': [[']'.repeat(1_000_000)], /t.yaml:3: not valid YAML/],
    'variables that multiply': [
      [
        'variables:',
        '  a0: xxxxxxxxxx',
        ...levels(9, (n) => `  a${n + 1}: '${`\${a${n}}`.repeat(10)}'`),
        echo('${a9}'),
      ],
      /t.yaml:\d+: variables.a7: variables add more than the limit of 16777216 characters/,
    ],
    'a long chain of variables': [
      ['variables:', '  a0: x', ...levels(5000, (n) => `  a${n + 1}: '\${a${n}}'`), echo('${a5000}')],
      /variables use each other deeper than the limit of 100 levels/,
    ],
    "a variable's pattern that backtracks": [
      [`variables: { v: { command: [/bin/echo, '${'word'.repeat(20)}!'], match: '^(\\w+\\s?)+$' } }`, echo('${v}')],
      /t.yaml:3: variables.v.match: the expression .* backtracks without end/,
    ],
    "a host command's pattern that backtracks": [
      [
        'extends: reference',
        "roles: { daemon: { host: { commands: [{ program: a, args: '^([\\w=-]+\\s?)+ --no-pager$', effect: read }] } } }",
      ],
      /t.yaml:4: roles.daemon.host.commands\[0\].args: backtracks without end on some commands/,
    ],
    // In quadratic time this outlasts the test.
    'a mapping of 60,000 keys, of which the last repeats the first': [
      ['variables:', ...levels(60_000, (n) => `  k${n}: 1`), '  k0: 1'],
      /t.yaml:60004: this field is given twice/,
    ],
  }))
    it(what, () =>
      expectRefusal(
        ['run', '--target', 't.yaml'],
        folderWith({ 't.yaml': `${targetFile()}${lines.join('\n')}` }),
        message,
      ),
    );

  it('an alias bomb under --crds', () =>
    expectRefusal(
      ['run', '--crds', 'c.yaml'],
      folderWith({ 'c.yaml': aliasBomb.join('\n') }),
      /c.yaml:1: its aliases cannot be expanded/,
    ));

  const history = 'scenarios/drain/someone-uncordons-a-node-mid-drain/history.jsonl';
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  for (const [what, [file, write, content, message]] of Object.entries({
    'a history of 200 MiB of newlines': [
      history,
      appendFileSync,
      () => Buffer.alloc(200 * 2 ** 20, '\n'),
      /history.jsonl:67 is damaged: it is not JSON/,
    ],
    'a report.json nested 100,000 deep': [
      'report.json',
      writeFileSync,
      () => `{"target":${deep}}`,
      /report.json is damaged: it is nested deeper than the limit of 500 levels/,
    ],
    'a run.json of six million values': [
      'run.json',
      writeFileSync,
      () => `[${'{},'.repeat(3e6)}{}]`,
      /run.json is damaged: it has more than the limit of 5000000 values/,
    ],
    'an alias bomb in a certificate': [
      'conformance.yaml',
      writeFileSync,
      () => aliasBomb.join('\n'),
      /conformance.yaml/,
    ],
  }))
    it(what, () => {
      const folder = newFolder();
      cpSync(join(packageRoot, 'test/fixtures/saved-run-v1'), folder, { recursive: true });
      write(join(folder, file), content());
      return expectRefusal(['check', '.'], folder, message);
    });
});

describe("a user's pattern", () => {
  it('is found to backtrack behind words of its own', () =>
    expect(backtracks('^-u kubelet\\.service (x+y?)+$')).to.equal(true));

  it('is not blamed for a repeated group that cannot backtrack', () => {
    for (const source of ['^(\\S+ )*--no-pager$', '^(-\\w+ )+status( \\w+)*$', '(\\w+\\s?)+', '^(a|b){2,}.*x'])
      expect(backtracks(source), source).to.equal(false);
  });

  it('keeps all that JavaScript offers', () => expect(matchPattern('(?<=v)(\\d)\\.\\1', 'v4.4')[1]).to.equal('4'));
});
