import { readFileSync, statSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import { z } from 'zod';
import { messageOf, SetupError, suggestion } from './setup-error.js';

export const maxFileBytes = 1024 * 1024;
export const maxNesting = 40;

export type FieldPath = readonly PropertyKey[];

export interface YamlFormat<T> {
  /** Such as `a target file`. */
  noun: string;
  schema: z.ZodType<T>;
  /** What to do when the path names no file. */
  remedy: string;
}

function decode(bytes: Buffer): string {
  // Windows PowerShell's > writes UTF-16.
  const mark = bytes.subarray(0, 2).toString('hex');
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8', { fatal: true }).decode(
    bytes,
  );
}

function readText(path: string, { noun, remedy }: YamlFormat<unknown>): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new SetupError(`${path} is not a file. ${remedy}`);
  if (stats.size > maxFileBytes)
    throw new SetupError(`${path} is larger than the limit of ${maxFileBytes} bytes for ${noun}.`);
  try {
    return decode(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new SetupError(
      error instanceof TypeError
        ? `${path} is not UTF-8 text. Save it as UTF-8.`
        : `${path} cannot be read: ${messageOf(error)}`,
    );
  }
}

/** The fields that the schema knows at a path. */
function fieldsAt(schema: z.core.$ZodType | undefined, path: FieldPath): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return fieldsAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => fieldsAt(option, path));
  const [step, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    const shape = schema.shape as Record<PropertyKey, z.ZodType>;
    return step === undefined ? Object.keys(shape) : fieldsAt(shape[step], rest);
  }
  if (schema instanceof z.ZodRecord) return fieldsAt(schema.valueType, rest);
  return schema instanceof z.ZodArray ? fieldsAt(schema.element, rest) : [];
}

/** For a union, the complaints of the one branch that the value was evidently meant for. */
function unwrap(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const meant =
    issue.code === 'invalid_union'
      ? issue.errors.find(
          (branch) =>
            branch.every(({ code, path }) => code !== 'invalid_type' || path.length > 0) &&
            branch[0]?.code !== 'invalid_union',
        )
      : undefined;
  return meant ? meant.flatMap((inner) => unwrap({ ...inner, path: [...issue.path, ...inner.path] })) : [issue];
}

const tooDeep = `nested deeper than the limit of ${maxNesting} levels`;

/** The parser's own words seldom point at what was typed or pasted. */
const syntaxHints: [RegExp, string][] = [
  [/^\s*```/, 'Remove the ``` lines.'],
  [/^\s*\/[/*]/, 'Start a comment with #.'],
  [/\u00a0/, 'Replace the no-break space in this line with a plain one.'],
  [/^ *\t/, 'Indent with spaces.'],
  [/(?<!['"])\$\{/, 'Inside [ ] or { }, put quotes around "${name}".'],
];

function syntaxProblem({ code, message }: YAMLError, line: string, noun: string): string {
  if (code === 'MULTIPLE_DOCS') return `${noun} holds one YAML document`;
  if (code === 'RESOURCE_EXHAUSTION') return tooDeep;
  if (code === 'DUPLICATE_KEY') return 'this field is given twice. Remove one.';
  const [, hint] = syntaxHints.find(([sign]) => sign.test(line)) ?? [];
  return `not valid YAML. ${hint ?? `${message}.`}`;
}

function valueAt(value: unknown, [step, ...rest]: FieldPath): unknown {
  if (step === undefined) return value;
  const has = typeof value === 'object' && value !== null && Object.hasOwn(value, step);
  return has ? valueAt((value as Record<PropertyKey, unknown>)[step], rest) : undefined;
}

/** A file that users write, checked, that can say in which line a field stands. */
export class YamlFile<T> {
  readonly content: T;
  private readonly lines = new LineCounter();
  private readonly document: Document;
  /** With aliases and merge keys expanded. */
  private readonly value: unknown;

  constructor(
    readonly path: string,
    private readonly format: YamlFormat<T>,
  ) {
    const text = readText(path, format);
    this.document = parseDocument(text, {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      logLevel: 'error',
    });
    const [syntax] = this.document.errors;
    if (syntax) {
      const line = text.split('\n')[this.lines.linePos(syntax.pos[0]).line - 1] ?? '';
      throw this.errorAt(syntax.pos[0], syntaxProblem(syntax, line, format.noun));
    }
    this.value = this.plainValue();
    const parsed = format.schema.safeParse(this.value);
    if (!parsed.success) throw this.explain(parsed.error.issues.flatMap(unwrap));
    this.content = parsed.data;
  }

  has(path: FieldPath): boolean {
    return valueAt(this.value, path) !== undefined;
  }

  error(path: FieldPath, message: string): SetupError {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    }
    const field = path
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
      .join('')
      .slice(1);
    return this.errorAt(offset, field ? `${field}: ${message}` : message);
  }

  private errorAt(offset: number, message: string): SetupError {
    return new SetupError(`${this.path}:${Math.max(1, this.lines.linePos(offset).line)}: ${message}`);
  }

  private plainValue(): unknown {
    visit(this.document, {
      Node: (_, node, ancestors) => {
        if (ancestors.filter((ancestor) => isMap(ancestor) || isSeq(ancestor)).length > maxNesting)
          throw this.errorAt(node.range?.[0] ?? 0, tooDeep);
        // As a number, the version 4.10 would become 4.1, and the mode 0644 lose its zero.
        if (isScalar(node) && typeof node.value === 'number' && node.source !== String(node.value))
          node.value = node.source;
      },
    });
    const version = isMap(this.document.contents) ? this.document.get('version') : undefined;
    if (typeof version === 'string' && /^\d+(\.0)?$/.test(version)) this.document.set('version', Number(version));
    try {
      return JSON.parse(JSON.stringify(this.document.toJS())) as unknown;
    } catch (error) {
      throw this.errorAt(0, `its aliases cannot be expanded: ${messageOf(error).split('\n')[0]}`);
    }
  }

  // A misspelt field also leaves the right one missing, so the misspelling is told first.
  private explain(issues: z.core.$ZodIssue[]): SetupError {
    const issue =
      issues.find(({ path }) => path[0] === 'version' && this.has(path)) ??
      issues.find(({ code }) => code === 'unrecognized_keys') ??
      issues[0];
    const path = issue?.path ?? [];
    if (issue?.code === 'unrecognized_keys') {
      const [key = ''] = issue.keys;
      return this.error([...path, key], `unknown field. ${suggestion(key, fieldsAt(this.format.schema, path))}`);
    }
    const value = valueAt(this.value, path);
    if (path.length > 0 && value === undefined) return this.error(path, 'is missing. Add it.');
    if (path.length > 0 && (value === null || value === '')) return this.error(path, 'is empty. Give it a value.');
    return this.error(path, `${issue?.message.replace('Invalid input: ', '')}.`);
  }
}
