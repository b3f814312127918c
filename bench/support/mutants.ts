// Mechanical changes of the reference, found by Stryker's instrumenter.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { Instrumenter } from '@stryker-mutator/instrumenter';
import { build } from 'esbuild';
import ts from 'typescript';
import { type Role, roles } from '../../helpers/history/events.js';
import { packageRoot } from '../../helpers/system/package.js';

export interface Mutant {
  role: Role;
  /** Inside the reference's folder. */
  file: string;
  line: number;
  original: string;
  replacement: string;
  source: string;
}

const folder = join(packageRoot, 'targets/reference');
const isAnd = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
const isDefectSwitch = (node: ts.Node): boolean => ts.isCallExpression(node) && node.expression.getText() === 'has';
const needsDefect = (node: ts.Node): boolean =>
  isDefectSwitch(node) || (isAnd(node) && (needsDefect(node.left) || needsDefect(node.right)));

/** Code that runs only with a defect switched on, and log lines. To change those would test nothing. */
function idleCode(file: ts.SourceFile): ts.Node[] {
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (needsDefect(node) || (ts.isCallExpression(node) && node.expression.getText() === 'log')) found.push(node);
    if (ts.isIfStatement(node) && needsDefect(node.expression)) found.push(node.thenStatement);
    if (ts.isConditionalExpression(node) && needsDefect(node.condition)) found.push(node.whenTrue);
    node.forEachChild(visit);
  };
  visit(file);
  return found;
}

async function mutantsIn(role: Role, file: string): Promise<Mutant[]> {
  const content = readFileSync(join(folder, file), 'utf8');
  const quiet = new Proxy({}, { get: () => () => false }) as never;
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  const { mutants } = await new Instrumenter(quiet).instrument([{ name: file, content, mutate: true }], options);
  const parsed = ts.createSourceFile(file, content, ts.ScriptTarget.Latest, true);
  const idle = idleCode(parsed);
  return mutants.flatMap(({ location, replacement }) => {
    const [start, end] = [location.start, location.end].map(({ line, column }) =>
      parsed.getPositionOfLineAndCharacter(line, column),
    );
    if (idle.some((node) => node.getStart() <= start && end <= node.end)) return [];
    const original = content.slice(start, end);
    // A replacement may bind more loosely than what it replaces.
    const text = /&&|\|\|/.test(replacement) ? `(${replacement})` : replacement;
    return {
      role,
      file,
      line: location.start.line + 1,
      original,
      replacement,
      source: content.slice(0, start) + text + content.slice(end),
    };
  });
}

export async function allMutants(): Promise<Mutant[]> {
  const files = roles.flatMap((role) =>
    readdirSync(join(folder, role))
      .sort()
      .map((name) => mutantsIn(role, `${role}/${name}`)),
  );
  return (await Promise.all(files)).flat();
}

/** Writes the reference's program with that one change. What it imports from the project comes from dist/. */
export async function buildMutant({ file, source }: Mutant, outfile: string): Promise<void> {
  await build({
    entryPoints: [join(folder, 'main.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    logLevel: 'silent',
    plugins: [
      {
        name: 'mutant',
        setup(bundler) {
          bundler.onResolve({ filter: /\/helpers\// }, ({ path, importer }) => ({
            path: join(packageRoot, 'dist', relative(packageRoot, resolve(dirname(importer), path))),
            external: true,
          }));
          bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => ({ path: import.meta.resolve(path), external: true }));
          bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
            path === join(folder, file) ? { contents: source, loader: 'ts' } : undefined,
          );
        },
      },
    ],
  });
}
