/** Which shell reads a line. OpenSSH's default on Windows may be either, so a line that it gets may follow both. */
type Dialect = 'cmd' | 'powershell' | 'either';

export interface Step {
  /** The program in lower case, without its folder and `.exe`. */
  program: string;
  args: string[];
  /** After `&&` it runs only if the step before succeeded, and after `||` only if that failed. */
  after?: string;
}

const doubleQuoted = String.raw`"[^"]*"?`;
const singleQuoted = String.raw`'[^']*'?`;
/** What keeps a separator or a space from being one: quotes, and an escaped character. */
const literals: Record<Dialect, string> = {
  cmd: String.raw`${doubleQuoted}|\^.`,
  powershell: String.raw`"(?:\x60.|[^"])*"?|${singleQuoted}|\x60.`,
  either: `${doubleQuoted}|${singleQuoted}`,
};
const separators: Record<Dialect, string> = { cmd: '&|\\n', powershell: ';|\\n', either: '&;|\\n' };

/** Each command of a line, with the separator before it. */
function commandsIn(line: string, dialect: Dialect): { text: string; after?: string }[] {
  const parts = new RegExp(`${literals[dialect]}|>&|(&&|\\|\\||[${separators[dialect]}])`, 'g');
  const commands = [];
  let [start, after]: [number, string | undefined] = [0, undefined];
  for (const { 1: separator, index } of line.matchAll(parts)) {
    if (!separator) continue;
    const text = line.slice(start, index).trim();
    start = index + separator.length;
    if (!text) continue;
    commands.push({ text, after });
    after = separator;
  }
  return [...commands, { text: line.slice(start).trim(), after }];
}

function wordsOf(text: string, dialect: Dialect): string[] {
  const literal = new RegExp(literals[dialect], 'g');
  const unquoted = (part: string): string => (/^["']/.test(part) ? part.slice(1).replace(/["']$/, '') : part.slice(1));
  return (text.match(new RegExp(`(?:${literals[dialect]}|\\S)+`, 'g')) ?? []).map((word) =>
    word.replace(literal, unquoted),
  );
}

const withoutOuterQuotes = (text: string): string => /^"(.*)"$/s.exec(text)?.[1] ?? text;
const optionsWithValue = /-(?:ep|ex\w*|w\w*|v\w*|inp\w*|o\w*)\s+\S+/;
const powershellOptions = new RegExp(String.raw`^(?:${optionsWithValue.source}\s+|-\w+\s+)*`, 'i');

function powershellScript(rest: string): string {
  const [options = ''] = powershellOptions.exec(rest) ?? [];
  const script = withoutOuterQuotes(rest.slice(options.length));
  if (/-(e|ec|enc\w*)\s+$/i.test(options)) return Buffer.from(script, 'base64').toString('utf16le');
  return script.replaceAll('\\"', '"').replace(/^&\s*\{(.*)\}$/s, '$1');
}

const deepestShell = 4;

/** The programs that a command line runs, read as cmd.exe and PowerShell do, also where one starts the other. */
export function stepsOf(line: string, dialect: Dialect = 'either', depth = 0): Step[] {
  return commandsIn(line, dialect).flatMap(({ text: written, after }): Step[] => {
    const text = written.replace(/^[&@]\s*/, '');
    const [path, ...args] = wordsOf(text, dialect);
    // To PowerShell, a bare sc is Set-Content.
    if (!path || (dialect === 'powershell' && path.toLowerCase() === 'sc')) return [];
    const program = path.toLowerCase().replace(/^.*[\\/]|\.exe$/g, '');
    const rest = text.replace(new RegExp(`^(?:${literals[dialect]}|\\S)+\\s*`), '');
    let inner: Step[] = [{ program, args }];
    if (depth < deepestShell && program === 'cmd')
      inner = stepsOf(withoutOuterQuotes(/\/[ck]\s*(.*)$/is.exec(rest)?.[1] ?? ''), 'cmd', depth + 1);
    else if (depth < deepestShell && (program === 'powershell' || program === 'pwsh'))
      inner = stepsOf(powershellScript(rest), 'powershell', depth + 1);
    return inner.map((step, index) => (index === 0 ? { ...step, after } : step));
  });
}
