// The files that make up a target.
import { readdirSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fill } from '../targets/placeholders.js';
import type { TargetRole } from '../targets/role.js';
import type { Target } from '../targets/target.js';

// These change while the sources stay the same.
const passedOver = ['.git', '__pycache__'];

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Differs once the file has been written or replaced. */
export function stampOf(path: string): string {
  const stats = statsOf(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'missing';
}

/** The files in a folder at any depth, in order. A link to a folder is not followed, since it may lead in a circle. */
export function filesIn(folder: string, isLeftOut: (path: string) => boolean = () => false): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !passedOver.includes(name) && !isLeftOut(join(folder, name)))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path, isLeftOut) : statsOf(path)?.isFile() ? [path] : [];
    })
    .sort();
}

/** The program of an interpreted target is only its interpreter, so arguments that are files count too. Each has its position. */
export function fileArguments({ command }: TargetRole, { values }: Target): [position: number, path: string][] {
  const words = command.map((word) => fill(word, values));
  return [...words.entries()].filter(([position, word]) => position > 0 && isAbsolute(word) && statsOf(word)?.isFile());
}

/** What a build or an edit of the target changes, beyond its target file. */
export function filesOf(target: Target): string[] {
  const ofRoles = Object.values(target.roles).flatMap((role) =>
    role.image ? [] : [role.command[0] ?? '', ...fileArguments(role, target).map(([, path]) => path)],
  );
  return [...ofRoles, ...(target.manifestPaths ?? []), ...Object.values(target.furtherFiles ?? {})];
}
