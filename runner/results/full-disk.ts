import { resolve } from 'node:path';
import { isNearlyFull, isOutOfSpace, whyReadOnly } from '../../helpers/system/disk.js';
import { parentFolder } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';

// etcd takes this much at once, and gives it back if it cannot start.
const etcdBytes = 64_000_000;

/** For `.catch`. A failed write names no file, and a program that met a full disk fails in words of its own. */
export function explainFullDisk(outFolder: string): (error: unknown) => never {
  return (error) => {
    const readOnly = whyReadOnly(error);
    if (readOnly && resolve((error as NodeJS.ErrnoException).path ?? '/').startsWith(resolve(outFolder)))
      throw new SetupError(`Cannot write the results to ${outFolder}: ${readOnly}. Name another folder with --out.`);
    const scratchIsFull = isNearlyFull(parentFolder(), etcdBytes);
    if (isOutOfSpace(error) && (isNearlyFull(outFolder) || !scratchIsFull)) {
      throw new SetupError(
        `The disk that holds ${outFolder} is full. Free some space, or name another folder with --out.`,
      );
    }
    if (!scratchIsFull) throw error;
    const symptom = isOutOfSpace(error) ? '' : `${messageOf(error)}\n`;
    throw new SetupError(
      `${symptom}The disk that holds ${parentFolder()} is full or nearly so. Free some space, or set TMPDIR to another folder.`,
    );
  };
}
