// Writes the modules that keep released paths importable, from compat/moved.yaml.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { parse } from 'yaml';

function statements(path, sources, withTypes) {
  return Object.entries(typeof sources === 'string' ? { [sources]: ['*'] } : sources).flatMap(([source, names]) => {
    const from = `'${posix.relative(posix.dirname(path), `${source}.js`).replace(/^(?!\.)/, './')}'`;
    const named = names.filter((name) => name !== '*' && (withTypes || !name.startsWith('type ')));
    return [
      ...(names.length === 0 ? [`import ${from};`] : []),
      ...(names.includes('*') ? [`export * from ${from};`] : []),
      ...(named.length > 0 ? [`export { ${named.join(', ')} } from ${from};`] : []),
    ];
  });
}

/** `extension` is `.js` or `.d.ts`. */
export function writeForwarders(folder, extension) {
  for (const [path, sources] of Object.entries(parse(readFileSync('compat/moved.yaml', 'utf8')))) {
    const file = join(folder, path + extension);
    const present = existsSync(file) ? readFileSync(file, 'utf8') : '';
    const lines = statements(path, sources, extension === '.d.ts').filter((line) => !present.includes(line));
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, lines.map((line) => `${line}\n`).join(''));
  }
}
