// The one place where YAML or JSON that a user wrote becomes plain values.
import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  type Pair,
  Parser,
  type Scalar,
  type YAMLError,
} from 'yaml';
import { SetupError } from './setup-error.js';
import { asKubectlReads } from './yaml-scalars.js';

export type FieldPath = readonly PropertyKey[];

export interface YamlRules {
  maxNesting: number;
  /** Otherwise the later of two equal keys wins, even where it comes from a merge key. */
  uniqueKeys: boolean;
  key(scalar: Scalar): unknown;
  value(scalar: Scalar, path: FieldPath): unknown;
}

/** The schema of a custom resource is nested about 30 deep. */
export const kubectlRules: YamlRules = {
  maxNesting: 200,
  uniqueKeys: false,
  key: asKubectlReads,
  value: asKubectlReads,
};

/** What aliases may add to a file. A value counts as its text and this many bytes more. */
const maxAliasBytes = 16 * 1024 * 1024;
const bytesPerValue = 32;

/** The parser's own words seldom point at what was typed or pasted. */
const syntaxHints: [RegExp, string][] = [
  [/^\s*```/, 'Remove the ``` lines.'],
  [/^\s*\/[/*]/, 'Start a comment with #.'],
  [/\u00a0/, 'Replace the no-break space in this line with a plain one.'],
  [/^ *\t/, 'Indent with spaces.'],
  [/(?<!['"])\$\{/, 'Inside [ ] or { }, put quotes around "${name}".'],
];

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueAt(value: unknown, [step, ...rest]: FieldPath): unknown {
  if (step === undefined) return value;
  const has = typeof value === 'object' && value !== null && Object.hasOwn(value, step);
  return has ? valueAt((value as Record<PropertyKey, unknown>)[step], rest) : undefined;
}

const offsetOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);
const isMergeKey = (key: unknown): boolean => isScalar(key) && key.type === 'PLAIN' && key.source === '<<';

type ErrorAt = (offset: number, message: string) => SetupError;

const tooDeep = ({ maxNesting }: YamlRules): string => `nested deeper than the limit of ${maxNesting} levels`;

/**
 * Expands aliases and merge keys. The library's own way takes quadratic time for keys and for aliases, and its limit
 * counts uses, so it refuses a label that is used 120 times and lets a bomb of empty lists through.
 */
class Expansion {
  private readonly anchors = new Map<string, Node>();
  private readonly targets = new Map<Node, Node>();
  private openAliases = 0;
  private openMerges = 0;
  private addedBytes = 0;

  constructor(
    private readonly rules: YamlRules,
    private readonly errorAt: ErrorAt,
  ) {}

  documentOf(root: unknown): unknown {
    this.anchors.clear();
    return this.valueOf(root, []);
  }

  private valueOf(node: unknown, path: FieldPath, isKey = false): unknown {
    if (!isNode(node)) return null;
    if (path.length > this.rules.maxNesting || this.openAliases > this.rules.maxNesting)
      throw this.errorAt(offsetOf(node) ?? 0, tooDeep(this.rules));
    if (this.openAliases > 0) this.count(node);
    else if (node.anchor) this.anchors.set(node.anchor, node);

    if (isScalar(node)) return isKey ? this.rules.key(node) : this.rules.value(node, path);
    if (isSeq(node)) return node.items.map((item, index) => this.valueOf(item, [...path, index]));
    if (!isAlias(node)) return this.mappingOf(node.items, path);

    const target = this.targets.get(node) ?? this.anchors.get(node.source);
    const offset = offsetOf(node) ?? 0;
    if (!target)
      throw this.errorAt(
        offset,
        'this alias has no anchor above it. If it is text that starts with *, put it in quotes.',
      );
    if (offset < (target.range?.[1] ?? 0))
      throw this.errorAt(offset, 'this alias is inside its own anchor. Remove it.');
    this.targets.set(node, target);
    this.openAliases++;
    const value = this.valueOf(target, path, isKey);
    this.openAliases--;
    return value;
  }

  private count(node: Node): void {
    this.addedBytes += bytesPerValue + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    if (this.addedBytes > maxAliasBytes)
      throw this.errorAt(
        0,
        `its aliases cannot be expanded: they add more than the limit of ${maxAliasBytes} bytes. Use fewer aliases inside anchors.`,
      );
  }

  private mappingOf(pairs: Pair[], path: FieldPath): object {
    const fields = new Map<string, unknown>();
    const own = new Set<string>();
    for (const { key, value } of pairs) {
      const offset = offsetOf(key) ?? 0;
      if (isMergeKey(key)) {
        for (const [name, merged] of this.mergedFields(value, path, offset))
          if (!this.rules.uniqueKeys || !own.has(name)) fields.set(name, merged);
        continue;
      }
      const word = this.valueOf(key, [...path, ''], true);
      if (typeof word === 'object' && word !== null)
        throw this.errorAt(offset, 'a key must be text. If this is a template, render it first.');
      const name = typeof word === 'string' ? word : JSON.stringify(word);
      if (this.rules.uniqueKeys && own.has(name)) throw this.errorAt(offset, 'this field is given twice. Remove one.');
      own.add(name);
      fields.set(name, this.valueOf(value, [...path, name]));
    }
    return Object.fromEntries(fields);
  }

  /** Of several mappings the first wins, so it comes last. */
  private mergedFields(node: unknown, path: FieldPath, offset: number): [string, unknown][] {
    // A merge does not lengthen the path, so merges inside merges are counted apart.
    if (++this.openMerges > this.rules.maxNesting) throw this.errorAt(offset, tooDeep(this.rules));
    const mappings = (isSeq(node) ? node.items : [node]).flatMap((item) => this.valueOf(item, path));
    this.openMerges--;
    if (!mappings.every(isMapping)) throw this.errorAt(offset, '<< needs a mapping, or a list of them.');
    return mappings.reverse().flatMap((mapping) => Object.entries(mapping));
  }
}

/** One document of a file, which can say in which line a field stands. */
export class YamlDocument {
  constructor(
    /** With aliases and merge keys expanded. */
    readonly value: unknown,
    private readonly name: string,
    private readonly root?: unknown,
    private readonly lineAt: (offset: number) => number = () => 1,
  ) {}

  /** For a field that is missing, the line of the nearest one around it. */
  lineOf(path: FieldPath): number {
    let node = this.root;
    let offset = offsetOf(node) ?? 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.source === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      offset = offsetOf(pair?.key ?? node) ?? offset;
    }
    return this.lineAt(offset);
  }

  error(path: FieldPath, message: string): SetupError {
    const field = path
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
      .join('')
      .replace(/^\./, '');
    return new SetupError(`${this.name}:${this.lineOf(path)}: ${field ? `${field}: ` : ''}${message}`);
  }
}

function syntaxProblem({ code, message }: YAMLError, line: string, rules: YamlRules): string {
  if (code === 'RESOURCE_EXHAUSTION') return tooDeep(rules);
  const [, hint] = syntaxHints.find(([sign]) => sign.test(line)) ?? [];
  // What follows a colon is the user's text, which may be a secret.
  return `not valid YAML. ${hint ?? `${message.replace(/: .*/s, '').slice(0, 200)}.`}`;
}

// The parser keeps about 300 bytes for each. 32 MiB of real definitions have fewer.
const maxTokens = 4_000_000;

function hasTooManyTokens(text: string): boolean {
  if (text.length < maxTokens / 2) return false;
  const tokens = new Lexer().lex(text);
  for (let count = 0; count <= maxTokens; count++) if (tokens.next().done) return false;
  return true;
}

function* untilError(tokens: Iterable<CST.Token>): Iterable<CST.Token> {
  for (const token of tokens) {
    yield token;
    if (token.type === 'error') return;
  }
}

/** The documents that are not empty. `name` starts each complaint. */
export function parseYaml(text: string, name: string, rules: YamlRules): YamlDocument[] {
  if (hasTooManyTokens(text))
    throw new SetupError(`${name} has more than the limit of ${maxTokens} words and signs. Split it.`);
  const lines = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lines.linePos(offset).line);
  const errorAt: ErrorAt = (offset, message) => new SetupError(`${name}:${lineAt(offset)}: ${message}`);
  const expansion = new Expansion(rules, errorAt);
  const composer = new Composer({ uniqueKeys: false, logLevel: 'error' });
  const documents: YamlDocument[] = [];
  const { stackTraceLimit } = Error;
  // The library makes an error for each wrong sign, and the stacks of a million would take gigabytes.
  Error.stackTraceLimit = 0;
  try {
    for (const {
      errors: [syntax],
      contents,
      range,
    } of composer.compose(untilError(new Parser(lines.addNewLine).parse(text)), true)) {
      if (syntax)
        throw errorAt(syntax.pos[0], syntaxProblem(syntax, text.split('\n')[lineAt(syntax.pos[0]) - 1] ?? '', rules));
      // A complaint about a whole document points at its ---.
      if (contents && text.startsWith('---', range[0])) contents.range[0] = range[0];
      const value = expansion.documentOf(contents);
      if (value !== null) documents.push(new YamlDocument(value, name, contents, lineAt));
    }
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  return documents;
}
