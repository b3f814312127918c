import { realpathSync, statSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { messageOf, type SetupError } from '../helpers/system/setup-error.js';
import { isMapping } from '../helpers/system/yaml-document.js';
import { locateTarget } from './built-in.js';
import type { TargetFile } from './schema.js';
import { type FieldPath, SourceFile } from './source-file.js';

/** These lists grow from file to file. Any other is replaced. */
const growingLists = new Set(['objects', 'kinds']);

export { isMapping };

function merge(base: unknown, own: unknown, field?: string): unknown {
  if (Array.isArray(base) && Array.isArray(own) && growingLists.has(field ?? ''))
    return [...(base as unknown[]), ...(own as unknown[])];
  // A plain value for a variable that the base describes becomes its default.
  if (field === 'variable' && isMapping(base) && !isMapping(own))
    return { ...base, command: undefined, default: own ?? undefined };
  if (!isMapping(base) || !isMapping(own)) return own;
  if (field === 'variable' && 'default' in own) return { ...base, command: undefined, ...own };
  const merged = Object.entries(own).map(([key, value]) => [
    key,
    merge(base[key], value, field === 'variables' ? 'variable' : key),
  ]);
  return { ...base, ...Object.fromEntries(merged) };
}

/** A target file and those that it extends, as one. */
export class Layers {
  readonly content: TargetFile & { name: string };
  /** The user's own first. */
  private readonly files: [SourceFile, ...SourceFile[]];

  constructor(name: string) {
    let file = new SourceFile(locateTarget(name));
    this.files = [file];
    while (file.content.extends !== undefined) {
      file = this.baseOf(file, file.content.extends);
      this.files.push(file);
    }
    const merged = this.files.reduceRight<unknown>((base, { content }) => merge(base, content), {}) as TargetFile;
    // The base's name would put another implementation's name on the certificate.
    const [{ content: own, path }] = this.files;
    this.content = { ...merged, name: own.name ?? parse(path).name };
  }

  get paths(): string[] {
    return this.files.map(({ path }) => resolve(path));
  }

  /** The folder from which a relative path in a field starts. */
  folderOf(path: FieldPath): string {
    return resolve(dirname(this.fileWith(path).path));
  }

  /** The same for a variable's default, which a later file may have described without changing it. */
  folderOfDefault(name: string): string {
    const file = this.files.find(({ content }) => {
      const entry = content.variables?.[name];
      return (isMapping(entry) ? entry.default : entry) !== undefined;
    });
    return resolve(dirname((file ?? this.files[0]).path));
  }

  error(path: FieldPath, message: string): SetupError {
    return this.fileWith(path).error(path, message);
  }

  private fileWith(path: FieldPath): SourceFile {
    return this.files.find((file) => file.has(path)) ?? this.files[0];
  }

  private baseOf(file: SourceFile, name: string): SourceFile {
    let path: string;
    try {
      path = locateTarget(name, resolve(dirname(file.path)));
    } catch (error) {
      throw file.error(['extends'], messageOf(error));
    }
    if (!statSync(path).isFile())
      throw file.error(['extends'], `${path} is not a file. Name a target file, or a built-in target.`);
    if (this.files.some((known) => realpathSync(known.path) === realpathSync(path)))
      throw file.error(['extends'], `${name} leads back to itself. Remove the cycle.`);
    return new SourceFile(path);
  }
}
