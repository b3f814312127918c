// Mechanical changes of the reference, made by Stryker's instrumenter. One build holds them all, each behind a switch.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { Instrumenter } from '@stryker-mutator/instrumenter';
import { build } from 'esbuild';
import ts from 'typescript';
import { type Role, roles } from '../../helpers/history/events.js';
import { packageRoot } from '../../helpers/system/package.js';

export interface Mutant {
  id: string;
  role: Role;
  /** Inside the reference's folder. */
  file: string;
  line: number;
  original: string;
  replacement: string;
}

const folder = join(packageRoot, 'targets/reference');
const isCallOf = (node: ts.Node, ...names: string[]): boolean =>
  ts.isCallExpression(node) && names.includes(node.expression.getText());
const isAnd = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
const needsSwitch = (node: ts.Node): boolean =>
  isCallOf(node, 'has', 'does') || (isAnd(node) && (needsSwitch(node.left) || needsSwitch(node.right)));

/** Code that runs only with a defect or another style switched on, and log lines. To change those would test nothing. */
function idleCode(file: ts.SourceFile): ts.Node[] {
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (needsSwitch(node) || isCallOf(node, 'log')) found.push(node);
    if (ts.isIfStatement(node) && needsSwitch(node.expression)) found.push(node.thenStatement);
    if (ts.isConditionalExpression(node) && needsSwitch(node.condition)) found.push(node.whenTrue);
    node.forEachChild(visit);
  };
  visit(file);
  return found;
}

/** What it imports from the project comes from dist/. */
async function bundle(sources: Map<string, string>, outfile: string): Promise<void> {
  await build({
    entryPoints: [join(folder, 'main.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    logLevel: 'silent',
    plugins: [
      {
        name: 'mutants',
        setup(bundler) {
          bundler.onResolve({ filter: /\/helpers\// }, ({ path, importer }) => ({
            path: join(packageRoot, 'dist', relative(packageRoot, resolve(dirname(importer), path))),
            external: true,
          }));
          bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => ({ path: import.meta.resolve(path), external: true }));
          bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
            const contents = sources.get(relative(folder, path));
            return contents ? { contents, loader: 'ts' } : undefined;
          });
        },
      },
    ],
  });
}

/** Stryker's own switch is for one mutant at a time. */
function withSeveralActive(instrumented: string): string {
  const changed = instrumented.replace('ns.activeMutant === id', 'ns.active?.has(id)');
  if (changed === instrumented && instrumented.includes('activeMutant'))
    throw new Error("Stryker's switch has changed");
  return changed;
}

/** Writes the program that holds every mutant, and lists them. */
export async function buildMutants(outfile: string): Promise<Mutant[]> {
  const names = roles.flatMap((role) => readdirSync(join(folder, role)).map((name) => `${role}/${name}`)).sort();
  const inputs = names.map((name) => ({ name, content: readFileSync(join(folder, name), 'utf8'), mutate: true }));
  const quiet = new Proxy({}, { get: () => () => false }) as never;
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  const { files, mutants } = await new Instrumenter(quiet).instrument(inputs, options);
  await bundle(new Map(files.map(({ name, content }) => [name, withSeveralActive(content)])), outfile);
  return inputs.flatMap(({ name: file, content }) => {
    const parsed = ts.createSourceFile(file, content, ts.ScriptTarget.Latest, true);
    const idle = idleCode(parsed);
    return mutants
      .filter(({ fileName }) => fileName === file)
      .flatMap(({ id, location, replacement }) => {
        const [start, end] = [location.start, location.end].map(({ line, column }) =>
          parsed.getPositionOfLineAndCharacter(line, column),
        );
        if (idle.some((node) => node.getStart() <= start && end <= node.end)) return [];
        const role = dirname(file) as Role;
        return { id, role, file, line: location.start.line + 1, original: content.slice(start, end), replacement };
      });
  });
}

/**
 * Writes a `main` that runs the program with these mutants switched on. It adds to the file `trace` the id of each
 * mutant whose code it reaches.
 */
export function writeMain(main: string, program: string, trace: string, mutants: Mutant[]): void {
  writeFileSync(trace, '');
  writeFileSync(
    main,
    `import { appendFileSync } from 'node:fs';
const note = (seen, id) => (seen[id] ||= !appendFileSync(${JSON.stringify(trace)}, id + '\\n'));
const [on, seen] = [new Set(${JSON.stringify(mutants.map(({ id }) => id))}), {}];
globalThis.__stryker__ = on.size > 0
  ? { active: { has: (id) => on.has(id) && note(seen, id) } }
  : { mutantCoverage: { static: new Proxy({}, { set: note }), perTest: {} } };
await import(${JSON.stringify(program)});`,
  );
}
