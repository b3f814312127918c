import { join } from 'node:path';
import { expect } from 'chai';
import { builtInRequirement, pass, scenario } from '../../index.js';
import { importSuite } from '../../runner/own-suites/import-suite.js';
import { misfit } from '../../runner/own-suites/suite-fit.js';
import { assertIsSuite } from '../../runner/own-suites/suite-shape.js';
import { builtInSuites } from '../../suites/built-in.js';
import { folderWith } from '../support/files.js';
import { nlc } from '../support/nlc.js';

const run = async () => undefined;
const promised = (own = {}) => ({
  id: 'acme/a',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'It does.',
  check: () => pass('it did'),
  ...own,
});
const suiteOf = (requirements, judges = requirements, titles = ['one'], name = 'acme') => ({
  name,
  requirements,
  scenarios: titles.map((title) => scenario(title, { judges, run })),
});

function complaint(suite) {
  try {
    assertIsSuite(suite, 's.mjs');
  } catch (error) {
    return error.message.replace('s.mjs: ', '');
  }
  return misfit(suite, [...builtInSuites, suite]);
}

describe('a suite', () => {
  it('may add a scenario to a built-in requirement', () => {
    expect(complaint(suiteOf([], [builtInRequirement('drain/recovers')]))).to.equal(undefined);
  });

  it('may say what it needs of a dialect', () => {
    const judged = promised({ inDialects: ['drained', 'limit'] });
    const scenarios = [scenario('one', { judges: [judged], inDialects: ['settable-limit'], run })];
    expect(complaint({ name: 'acme', requirements: [judged], scenarios })).to.equal(undefined);
    expect(complaint(suiteOf([promised({ inDialects: ['drain'] })]))).to.match(
      /^requirements\[0\]\.inDialects\[0\]: must be one of drained, /,
    );
  });

  for (const [name, text] of Object.entries({ 'S.MJS': 'export default 1;', 'S.TS': 'export default 1 as number;' }))
    it(`may be called ${name}`, async () =>
      expect(await importSuite(join(folderWith({ [name]: text }), name))).to.equal(1));

  const a = promised();
  for (const [suite, message] of [
    [
      suiteOf([promised({ id: 'Acme A' })]),
      'requirements[0].id: must be SUITE/NAME, in lower-case letters, digits and hyphens.',
    ],
    [suiteOf([promised({ level: 'basic' })]), 'requirements[0].level: must be one of core, extended.'],
    [suiteOf([promised({ promis: 'a' })]), 'requirements[0].promis: unknown field. Correct it, or remove it.'],
    [suiteOf([promised({ bug: 'javascript:alert(1)' })]), 'requirements[0].bug: must be an http or https URL.'],
    [suiteOf([promised({ check: run })]), 'requirements[0].check: must not be async: it only reads the history.'],
    [suiteOf([a], [a], ['é']), 'scenarios[0].title: must have a letter from a to z or a digit, to make an id from.'],
    [suiteOf([a], [a], ['a'.repeat(196)]), 'scenarios[0].id: must be at most 200 characters.'],
    [suiteOf([a], [a], ['one'], 'drain'), 'drain is the name of a built-in suite. Choose another.'],
    [suiteOf([promised({ id: 'drain/recovers' })]), "the id drain/recovers must start with the suite's name: acme/"],
    [suiteOf([a, promised()]), 'two requirements have the id acme/a. Rename one.'],
    [suiteOf([a], [a], ['one', 'One!']), 'two scenarios have the id acme/one. Give one another title.'],
    [
      suiteOf([a, promised({ id: 'acme/b' })], [a]),
      "no scenario judges acme/b, so it could never pass. Name it in a scenario's judges.",
    ],
    [
      suiteOf([], [a]),
      'the scenario "one" judges acme/a, which no suite lists. Add it to requirements, or take it from builtInRequirement(ID).',
    ],
    [
      suiteOf([a, promised({ id: 'acme/b', role: 'daemon' })]),
      'the scenario "one" is about the controller, but acme/b about the daemon. Write a scenario for each role.',
    ],
  ]) {
    it(`is refused with: ${message}`, () => expect(complaint(suite)).to.equal(message));
  }

  for (const [mistake, text, message] of [
    ['no file', undefined, 'The suite s.mjs does not exist. Correct --suite.'],
    ['a syntax error', '\nconst a = ;', "s.mjs:2: the suite cannot be loaded: Unexpected token ';'"],
    [
      'UTF-16',
      Buffer.from('\uFEFFexport default {};', 'utf16le'),
      's.mjs: the suite cannot be loaded: it is not UTF-8 text. Save it as UTF-8.',
    ],
    [
      'no export',
      'export const a = 1;',
      's.mjs exports no suite. End it with: export default { name, requirements, scenarios };',
    ],
    [
      'a misspelt built-in requirement',
      "import { builtInRequirement } from 'node-lifecycle-conformance';\nbuiltInRequirement('drain/recovrs');",
      's.mjs:2: the suite cannot be loaded: drain/recovrs is not a built-in requirement. Did you mean drain/recovers?',
    ],
  ]) {
    it(`makes nlc exit with 2 for ${mistake}`, async () => {
      const { exitCode, stderr } = await nlc(['run', '--suite', 's.mjs'], {
        cwd: folderWith(text ? { 's.mjs': text } : {}),
      });
      expect({ exitCode, stderr }).to.deep.equal({ exitCode: 2, stderr: `nlc: ${message}` });
    });
  }
});
