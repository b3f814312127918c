import { isMapping } from './layers.js';

/** `${name}`. `$${name}` stands for that text itself. */
const placeholder = /\$(\$?)\{([^}]{0,200})\}/g;

/** Known only to a daemon. */
export const hostVariables = ['nodeName', 'hostRoot', 'kubeletHealthz'];

/** Known only when a process starts. `port` also comes as `port.NAME`, for more than one. */
export const launchVariables = ['kubeconfig', 'folder', 'port', 'sshPort', ...hostVariables];

export const isLaunchVariable = (name: string): boolean => launchVariables.includes(name) || name.startsWith('port.');

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(placeholder)].flatMap(([, escaped, name = '']) => (escaped ? [] : [name]));
}

/** Values are put in as they are, and never searched for placeholders of their own. */
export function fill(text: string, values: Readonly<Record<string, string>>): string {
  return text.replace(placeholder, (whole, escaped: string, name: string) =>
    escaped ? whole.slice(1) : (values[name] ?? whole),
  );
}

/** For text that is not the target file's, so that `fill` leaves it as it is. */
export const escapePlaceholders = (text: string): string => text.replace(placeholder, (whole) => `$${whole}`);

export function fillDeep<T>(value: T, values: Readonly<Record<string, string>>): T {
  if (typeof value === 'string') return fill(value, values) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => fillDeep(item, values)) as T;
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillDeep(item, values)])) as T;
}

/** Every placeholder under a value, with the path of its field. */
export function placeholdersUnder(value: unknown, path: readonly PropertyKey[]): [readonly PropertyKey[], string][] {
  if (typeof value === 'string') return placeholdersIn(value).map((name) => [path, name]);
  const entries = Array.isArray(value) ? [...value.entries()] : isMapping(value) ? Object.entries(value) : [];
  return entries.flatMap(([key, item]) => placeholdersUnder(item, [...path, key]));
}
