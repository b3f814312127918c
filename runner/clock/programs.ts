import { isAbsolute, join } from 'node:path';
import { SetupError } from '../../helpers/system/setup-error.js';
import { clockRateVariable, readsClockRate } from '../../targets/clock-rate.js';
import { fill } from '../../targets/placeholders.js';
import type { TargetRole } from '../../targets/role.js';
import type { Target } from '../../targets/target.js';
import { fileArguments, statsOf } from '../target-files.js';

/** Any word of the command may be the program, since an interpreter or a wrapper may come first. */
function programFiles(role: TargetRole, target: Target): string[] {
  const { command, image } = role;
  if (!image) return [command[0] ?? '', ...fileArguments(role, target).map(([, path]) => path)];
  const folders = [image.workingDir, ...(image.env.PATH ?? '').split(':')];
  return command
    .map((word) => fill(word, target.values))
    .flatMap((word) => (isAbsolute(word) ? word : folders.map((folder) => join('/', folder, word))))
    .map((path) => join(image.root, path));
}

/** With a shorter timing and its usual delays, a correct program would fail nearly everything. */
export function assertBuiltForClockRate(target: Target): void {
  for (const [name, role] of Object.entries(target.roles))
    if (!programFiles(role, target).some((path) => statsOf(path)?.isFile() && readsClockRate(path)))
      throw new SetupError(
        `The ${name}, ${role.command[0]}, was not built for --clock-rate: it does not read ${clockRateVariable}. Build a Go program for Linux with go build -overlay "$(nlc overlay)", or leave --clock-rate out.`,
      );
}
