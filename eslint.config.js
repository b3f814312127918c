import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const source = ['cli', 'clusters', 'compat', 'helpers', 'reports', 'runner', 'suites', 'targets'];

export default defineConfig(
  { ignores: ['dist', 'results'] },
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  { files: ['test/**/*.ts', 'bench/**/*.ts'], extends: [ts.configs.recommended] },
  {
    files: ['index.ts', ...source.map((folder) => `${folder}/**/*.{ts,tsx}`)],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  // The source's imports are held by .dependency-cruiser.js.
  {
    files: ['test/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/reference/', message: 'The reference is judged from outside.' }] },
      ],
    },
  },
);
