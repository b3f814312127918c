import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const layers = ['cli', 'suites', 'clusters', 'targets', 'reports'];
const theReference = { regex: '/reference/', message: 'The reference is judged from outside: nothing imports it.' };
const otherLayers = (own) => ({
  regex: `^(\\.\\./)+(${layers.filter((layer) => layer !== own).join('|')})/`,
  message: 'Imports run one way: cli → suites, clusters, targets, reports → helpers.',
});
const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

export default defineConfig(
  { ignores: ['dist', 'results'] },
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  { files: ['test/**/*.ts', 'bench/**/*.ts'], extends: [ts.configs.recommended] },
  {
    files: [...layers, 'helpers'].map((folder) => `${folder}/**/*.{ts,tsx}`),
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  forbid(['cli/**', 'test/**'], theReference),
  ...['suites', 'clusters', 'targets', 'reports', 'helpers'].map((own) =>
    forbid([`${own}/**`], otherLayers(own), theReference),
  ),
  forbid(['suites/*/requirements/**'], otherLayers('suites'), theReference, {
    regex: '^(node:|mocha|chai|execa|allure)|/helpers/(?!history/(history|events|facts)\\.js|verdicts/)',
    message: 'A requirement is a pure function of the history.',
  }),
  forbid(['targets/reference/**'], {
    regex: '/helpers/(?!kube/)|/(cli|suites|clusters|reports)/',
    message: 'The reference shares nothing with its judges but helpers/kube.',
  }),
);
