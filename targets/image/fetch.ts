// An image that has only a name. The programs that know registries and credentials get it.
import { join } from 'node:path';
import { execaSync } from 'execa';
import { indentLastLines } from '../../helpers/system/last-lines.js';
import { findProgram } from '../../helpers/system/programs.js';
import { ownPlatform, Unfit } from './layout.js';

const transferMs = 20 * 60_000;
const questionMs = 20_000;

/** Returns the archive that it has put into `folder`. What an engine has built comes before what a registry has. */
export function fetchImage(name: string, folder: string): string {
  const archive = join(folder, 'image.tar');
  const complaints: string[] = [];
  const succeeds = (program: string, args: string[], timeout = transferMs): boolean => {
    const { failed, stderr, shortMessage } = execaSync(program, args, {
      reject: false,
      stdin: 'ignore',
      stdout: 'ignore',
      timeout,
    });
    if (failed && timeout === transferMs)
      complaints.push(`  ${program} ${args[0]}:\n${indentLastLines(stderr || (shortMessage ?? ''), 3)}`);
    return !failed;
  };
  const engines = ['docker', 'podman'].filter(findProgram);
  const save = (engine: string): boolean => succeeds(engine, ['save', '--output', archive, name]);
  const platform = ['--override-os', 'linux', '--override-arch', ownPlatform.slice('linux/'.length)];
  const fetched =
    engines.some((engine) => succeeds(engine, ['image', 'inspect', name], questionMs) && save(engine)) ||
    (findProgram('skopeo') &&
      succeeds('skopeo', ['copy', ...platform, `docker://${name}`, `oci-archive:${archive}`])) ||
    engines.some((engine) => succeeds(engine, ['pull', name]) && save(engine));
  if (fetched) return archive;
  throw new Unfit(
    complaints.length > 0
      ? `is no file, and could not be fetched:\n${complaints.join('\n')}`
      : 'is no file, and a name needs skopeo, docker or podman on PATH. Install one, or name an OCI layout or an archive.',
  );
}
