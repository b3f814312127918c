import type { Scalar } from 'yaml';
import { z } from 'zod';
import { type SetupError, suggestion } from './setup-error.js';
import { type FileFormat, readUserFile } from './user-file.js';
import { type FieldPath, isMapping, parseYaml, valueAt, YamlDocument } from './yaml-document.js';
import { asWritten, booleanOf } from './yaml-scalars.js';

export { maxFileBytes } from './user-file.js';
export type { FieldPath };
export const maxNesting = 40;

export interface YamlFormat<T> extends FileFormat {
  schema: z.ZodType<T>;
  /** What a word means. By default it keeps its spelling. */
  scalar?: (scalar: Scalar, path: FieldPath) => unknown;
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

/** The types that would have done in the place of a value. */
function wantedTypes(issue: z.core.$ZodIssue): string[] {
  if (issue.code === 'invalid_value') return issue.values.map((value) => typeof value);
  if (issue.code === 'invalid_union')
    return issue.errors.flat().flatMap((inner) => (inner.path.length === 0 ? wantedTypes(inner) : []));
  return issue.code === 'invalid_type' ? [issue.expected] : [];
}

/** Such as `yes` for a boolean, `"3"` for a number, and `7` for text. */
function respelled(value: unknown, wanted: string[]): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return wanted.includes('string') ? String(value) : value;
  if (typeof value !== 'string') return value;
  if (wanted.includes('number') && /^\d+(\.0+)?$/.test(value)) return Number(value);
  return wanted.includes('boolean') ? (booleanOf(value) ?? value) : value;
}

/** Puts right what has one evident meaning, and drops the `x-` fields, which only hold anchors. */
function mend(root: unknown, issue: z.core.$ZodIssue): void {
  const value = valueAt(root, issue.path);
  if (issue.code === 'unrecognized_keys' && isMapping(value))
    for (const key of issue.keys) if (key.startsWith('x-')) delete value[key];
  const mended = respelled(value, wantedTypes(issue));
  const field = issue.path.at(-1);
  if (field !== undefined && mended !== value)
    Reflect.set(valueAt(root, issue.path.slice(0, -1)) as object, field, mended);
}

/** A file in one of nlc's own formats, checked, that can say in which line a field stands. */
export class YamlFile<T> {
  readonly content: T;
  private readonly document: YamlDocument;

  constructor(
    readonly path: string,
    private readonly format: YamlFormat<T>,
  ) {
    const rules = { maxNesting, uniqueKeys: true, key: asWritten, value: format.scalar ?? asWritten };
    const [first, second] = parseYaml(readUserFile(path, format), path, rules);
    if (second) throw second.error([], `${format.noun} holds one YAML document`);
    this.document = first ?? new YamlDocument(null, path);
    const { value } = this.document;
    for (const issue of format.schema.safeParse(value).error?.issues.flatMap(unwrap) ?? []) mend(value, issue);
    const parsed = format.schema.safeParse(value);
    if (!parsed.success) throw this.explain(parsed.error.issues.flatMap(unwrap));
    this.content = parsed.data;
  }

  has(path: FieldPath): boolean {
    return valueAt(this.document.value, path) !== undefined;
  }

  error(path: FieldPath, message: string): SetupError {
    return this.document.error(path, message);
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
    const value = valueAt(this.document.value, path);
    if (path.length > 0 && value === undefined) return this.error(path, 'is missing. Add it.');
    if (path.length > 0 && (value === null || value === '')) return this.error(path, 'is empty. Give it a value.');
    return this.error(path, `${issue?.message.replace('Invalid input: ', '')}.`);
  }
}
