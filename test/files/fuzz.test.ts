// The parsers that nlc has of its own. Whatever they get, they answer with a value or with a complaint for the user.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { forEachLine, readHistory } from '../../helpers/history/reader.js';
import { excessOf, maxStoredNesting } from '../../helpers/history/stored-json.js';
import { stepsOf } from '../../helpers/hosts/windows/command-line.js';
import { chooseContext } from '../../helpers/kube/kubeconfig-files.js';
import { publicKeyOf } from '../../helpers/openshift/ssh-keys.js';
import { readManifests } from '../../helpers/system/manifests.js';
import { packageRoot } from '../../helpers/system/package.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { kubectlRules, parseYaml } from '../../helpers/system/yaml-document.js';
import { readSchedule } from '../../runner/explore/schedule.js';
import { fill, placeholdersIn } from '../../targets/placeholders.js';
import { SourceFile } from '../../targets/source-file.js';
import { newFolder } from '../support/nlc.js';

const settings = { seed: Number(process.env.FUZZ_SEED ?? 20), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const holds = (...args) => fc.assert(fc.property(...args), settings);
const sample = (path) => readFileSync(join(packageRoot, path), 'utf8');
const path = join(newFolder(), 'file.yaml');

const signs = fc.constantFrom(
  ...[
    '',
    '\n',
    '\r',
    '\t',
    ' ',
    '\n---\n',
    ': ',
    '- ',
    '? ',
    '[',
    ']',
    '{',
    '}',
    ',',
    '"',
    "'",
    '\\',
    '#',
    '|',
    '&a ',
    '*a',
    '<<: ',
    '\0',
    '\uFEFF',
  ],
  ...[
    'null',
    '[]',
    '{}',
    '1e999',
    '-1',
    'yes',
    '!!binary ',
    '!!set ',
    '!!omap ',
    '!!pairs ',
    '%YAML 1.1\n',
    '__proto__',
    '${',
    'x-',
    '(',
    '😀',
  ],
);

/** The text with a few of its words replaced, or signs put between them. */
function damaged(text) {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(2), signs);
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => {
    const words = text.split(/\b/);
    for (const [place, count, sign] of edits) words.splice(place % words.length, count, sign);
    return words.join('');
  });
}

const list = {
  apiVersion: 'v1',
  kind: 'List',
  items: [{ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a', labels: { a: 'b' } } }],
};
const kubeconfig = {
  'current-context': 'a',
  contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
  clusters: [{ name: 'a', cluster: { server: 'https://a.invalid' } }],
  users: [{ name: 'a', user: { exec: { command: './a', args: ['a'] } } }],
};

describe('a damaged file is read or refused, and crashes nothing:', () => {
  const history = sample('test/fixtures/saved-run-v1/scenarios/drain/someone-uncordons-a-node-mid-drain/history.jsonl');
  for (const [format, [text, read]] of Object.entries({
    'a target file': [sample('targets/openshift/openshift-mco.yaml'), () => new SourceFile(path)],
    'a schedule': [sample('test/fixtures/schedule-v1.yaml'), () => readSchedule(path)],
    'Kubernetes objects': [stringify(list), () => readManifests([path])],
    'a kubeconfig': [stringify(kubeconfig), () => chooseContext([path])],
    'a history': [history, () => readHistory(path, () => undefined)],
  }))
    it(format, () => {
      writeFileSync(path, text);
      read();
      holds(damaged(text), (content) => {
        writeFileSync(path, content);
        try {
          read();
        } catch (error) {
          // What is wrong with a context is a plain error, which its caller words.
          if (!(error instanceof SetupError) && !(error.constructor === Error && /context/.test(error.message)))
            throw error;
        }
      });
    });
});

describe('for any input,', () => {
  const json = fc.jsonValue().map((value) => JSON.parse(JSON.stringify({ value })));

  it('YAML and JSON give back the value that was written, with its aliases', () =>
    holds(json, fc.boolean(), (part, asJson) => {
      const value = { first: part, again: part };
      const text = asJson
        ? JSON.stringify(value)
        : stringify(value, { defaultStringType: 'QUOTE_DOUBLE', doubleQuotedAsJSON: true });
      expect(parseYaml(text, 'f', kubectlRules)[0].value).to.deep.equal(value);
    }));

  it('nesting is counted outside of strings only', () =>
    holds(fc.array(signs), fc.integer({ min: -1, max: 1 }), (words, beyond) => {
      const depth = maxStoredNesting + beyond;
      const text = '['.repeat(depth) + JSON.stringify(words.join('')) + ']'.repeat(depth);
      expect(excessOf(text) !== undefined).to.equal(beyond > 0);
    }));

  it('the lines of a file are those of its text', () =>
    holds(fc.array(signs), (words) => {
      writeFileSync(path, words.join(''));
      const [expected, lines] = [words.join('').split('\n'), []];
      expect(forEachLine(path, (line) => lines.push(line))).to.equal(expected.pop() !== '');
      expect(lines).to.deep.equal(expected);
    }));

  it('a value that is filled in stays as it is', () =>
    holds(fc.array(signs), (words) => {
      const value = words.join('');
      expect(placeholdersIn('<${a}$${b}>')).to.deep.equal(['a']);
      expect(fill('<${a}$${b}>', { a: value })).to.equal(`<${value}\${b}>`);
    }));

  it('a Windows command line has steps of plain words', () =>
    holds(
      damaged('powershell.exe -NonInteractive -Command "sc.exe query \'kubelet\'; cmd /c sc stop a && echo b"'),
      (line) => {
        for (const { program, args } of stepsOf(line))
          for (const word of [program, ...args]) expect(word).to.be.a('string');
      },
    ));

  it('what is no key has no public key', () =>
    holds(fc.constantFrom('', 'RSA ', 'EC ', 'OPENSSH '), fc.base64String(), (type, body) => {
      expect(publicKeyOf(`-----BEGIN ${type}PRIVATE KEY-----\n${body}\n-----END ${type}PRIVATE KEY-----\n`)).to.equal(
        undefined,
      );
    }));
});
