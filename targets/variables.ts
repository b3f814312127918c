import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { indentLastLines } from '../helpers/system/last-lines.js';
import { packageRoot } from '../helpers/system/package.js';
import { matchPattern } from '../helpers/system/pattern.js';
import { findProgram } from '../helpers/system/programs.js';
import { messageOf, SetupError, suggestion } from '../helpers/system/setup-error.js';
import { isMapping, type Layers } from './layers.js';
import { fill, isLaunchVariable, launchVariables, placeholdersUnder } from './placeholders.js';
import type { VariableEntry } from './schema.js';
import type { FieldPath } from './source-file.js';

type Declaration = Extract<VariableEntry, object>;

const commandMs = 15_000;
/** What variables may add to a target, over all their uses. */
const maxFilledLength = 16 * 1024 * 1024;
const maxVariableDepth = 100;

/** Makes a value absolute if it is meant as a path. */
export function asPath(value: string, folder: string, declared = false): string {
  if (value.startsWith('~/')) return join(homedir(), value.slice(2));
  const relative =
    /^\.\.?(\/|$)/.test(value) ||
    (declared && value !== '' && (value.includes('/') || existsSync(resolve(folder, value))));
  return relative ? resolve(folder, value) : value;
}

/** A target's variables. Each is worked out when a field first needs it, so an absent role needs none. */
export class Variables {
  readonly values: Record<string, string> = { node: process.execPath, nlc: packageRoot };
  readonly secrets: string[] = [];
  private readonly declarations = new Map<string, Declaration>();
  private readonly resolving = new Set<string>();
  private filledLength = 0;

  constructor(
    private readonly layers: Layers,
    private readonly overrides: ReadonlyMap<string, string>,
  ) {
    for (const [name, entry] of Object.entries(layers.content.variables ?? {})) {
      if (isLaunchVariable(name) || Object.hasOwn(this.values, name))
        throw layers.error(['variables', name], 'nlc sets this variable itself. Choose another name.');
      this.declarations.set(name, isMapping(entry) ? entry : { default: entry ?? undefined });
    }
    for (const name of overrides.keys()) {
      if (!this.declarations.has(name))
        throw new SetupError(
          `--set ${name}: the target ${layers.content.name} has no such variable. ${suggestion(name, [...this.declarations.keys()])}`,
        );
    }
  }

  isSecret(name: string): boolean {
    return this.declarations.get(name)?.secret === true;
  }

  isUnset(name: string): boolean {
    const declaration = this.declarations.get(name);
    return (
      declaration !== undefined &&
      !this.overrides.has(name) &&
      declaration.default === undefined &&
      !declaration.command
    );
  }

  /** Works out every variable that a field uses. */
  require(value: unknown, path: FieldPath, atLaunch = false): void {
    for (const [field, name] of placeholdersUnder(value, path)) {
      if (atLaunch && isLaunchVariable(name)) continue;
      if (!Object.hasOwn(this.values, name)) this.workOut(name, field);
      this.filledLength += this.values[name]?.length ?? 0;
      if (this.filledLength > maxFilledLength)
        throw this.layers.error(
          field,
          `variables add more than the limit of ${maxFilledLength} characters. Use fewer of them inside each other.`,
        );
    }
  }

  /** Fills a field's command in, and finds its program. */
  command(words: readonly unknown[], path: FieldPath, atLaunch = false): string[] {
    this.require(words, path, atLaunch);
    const folder = this.layers.folderOf(path);
    const [first = '', ...args] = words.map(String);
    const wanted = asPath(fill(first, this.values), folder, fill(first, this.values).includes('/'));
    const program = findProgram(wanted);
    if (program) return [program, ...args.map((word) => asPath(word, folder))];
    const problem = !wanted.includes('/')
      ? 'is not on PATH'
      : existsSync(wanted)
        ? 'is not an executable file'
        : 'does not exist';
    const [[, variable] = []] = placeholdersUnder(first, []);
    throw this.layers.error(
      path,
      `the program ${wanted} ${problem}. ${variable ? `Name the right one with --set ${variable}=PATH.` : 'Build it, or correct its path.'}`,
    );
  }

  /** Runs a field's command, and returns its output. */
  output(words: readonly unknown[], path: FieldPath): string {
    const [program = '', ...args] = this.command(words, path);
    const options = {
      env: { PATH: process.env.PATH },
      extendEnv: false,
      stdin: 'ignore',
      timeout: commandMs,
      killSignal: 'SIGKILL',
      reject: false,
    } as const;
    const result = execaSync(
      program,
      args.map((word) => fill(word, this.values)),
      options,
    );
    if (!result.failed) return result.stdout.trim();
    if (result.timedOut && result.exitCode === 0)
      throw this.layers.error(
        path,
        `${program} left a process behind that holds its output open. Send that one's output to /dev/null.`,
      );
    const why = result.timedOut
      ? `did not end within ${commandMs / 1000} s`
      : `failed (${result.exitCode ?? result.signal ?? result.code})`;
    const lastLines = indentLastLines(`${result.stdout ?? ''}\n${result.stderr ?? ''}`);
    throw this.layers.error(path, `${program} ${why}. Check that it is the right program.\n${lastLines}`.trimEnd());
  }

  private workOut(name: string, field: FieldPath): void {
    const declaration = this.declarations.get(name);
    if (isLaunchVariable(name))
      throw this.layers.error(field, `\${${name}} is known only in a role's command, env and files.`);
    if (!declaration) {
      const known = [...this.declarations.keys(), ...Object.keys(this.values), ...launchVariables];
      throw this.layers.error(
        field,
        `\${${name}} is not a variable. ${suggestion(name, [...new Set(known)])} Write $\${${name}} for that text itself.`,
      );
    }
    if (this.isUnset(name))
      throw new SetupError(
        `The target ${this.layers.content.name} needs --set ${name}=...${declaration.description ? ` (${declaration.description})` : ''}`,
      );
    if (this.resolving.has(name)) throw this.layers.error(field, `\${${name}} depends on itself.`);
    if (this.resolving.size >= maxVariableDepth)
      throw this.layers.error(field, `variables use each other deeper than the limit of ${maxVariableDepth} levels.`);
    this.resolving.add(name);
    const resolved = this.resolve(name, declaration);
    this.resolving.delete(name);
    this.values[name] = resolved;
    if (declaration.secret) this.secrets.push(resolved);
  }

  private match(source: string, output: string, path: FieldPath): string[] | null {
    try {
      return matchPattern(source, output, 'm');
    } catch (error) {
      throw this.layers.error(path, messageOf(error));
    }
  }

  private resolve(name: string, declaration: Declaration): string {
    const path = ['variables', name];
    const override = this.overrides.get(name);
    if (declaration.command && override === undefined) {
      const output = this.output(declaration.command, [...path, 'command']);
      const found = declaration.match ? this.match(declaration.match, output, [...path, 'match']) : [output];
      if (!found)
        throw this.layers.error(
          [...path, 'match'],
          `does not match the output${declaration.secret ? '' : ` "${output.slice(0, 200)}"`}. Give the value with --set ${name}=VALUE.`,
        );
      return found[1] ?? found[0] ?? '';
    }
    if (override === undefined) this.require(declaration.default, path);
    const value = override ?? fill(String(declaration.default), this.values);
    const folder = override === undefined ? this.layers.folderOfDefault(name) : process.cwd();
    const isPath =
      declaration.path ?? (value.includes('/') && !value.startsWith('/') && existsSync(resolve(folder, value)));
    const resolved = asPath(value, folder, isPath);
    if (declaration.path && !existsSync(resolved) && !findProgram(resolved))
      throw new SetupError(`${name} is set to ${resolved}, which does not exist. Correct it with --set ${name}=PATH.`);
    return resolved;
  }
}
