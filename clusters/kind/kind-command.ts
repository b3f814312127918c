import { execa } from 'execa';
import { indentLastLines } from '../../helpers/system/last-lines.js';
import { findProgram } from '../../helpers/system/programs.js';
import { SetupError } from '../../helpers/system/setup-error.js';

const engineMs = 10_000;
const kindMs = 15 * 60_000;
const useLocal = 'or use --cluster local, which needs no containers.';

export interface KindProgram {
  path: string;
  /** Makes kind use the engine that was seen to answer. */
  env: Record<string, string>;
}

export async function findKind(): Promise<KindProgram> {
  const wanted = process.env.KIND_EXPERIMENTAL_PROVIDER;
  const engines = wanted ? [wanted] : ['docker', 'podman'];
  const answers = await Promise.all(
    engines.map(
      async (engine) => !(await execa(engine, ['info'], { reject: false, stdin: 'ignore', timeout: engineMs })).failed,
    ),
  );
  const engine = engines[answers.indexOf(true)];
  if (!engine)
    throw new SetupError(
      `kind needs a running container engine, and ${engines.map((name) => `"${name} info"`).join(' and ')} failed. Start one, ${useLocal}`,
    );
  const path = findProgram('kind');
  if (!path) throw new SetupError(`kind is not on PATH. Install it from https://kind.sigs.k8s.io, ${useLocal}`);
  return { path, env: { KIND_EXPERIMENTAL_PROVIDER: engine } };
}

export async function runKind({ path, env }: KindProgram, args: string[], input = ''): Promise<string> {
  const { failed, stdout, stderr } = await execa(path, args, { env, input, reject: false, timeout: kindMs });
  if (!failed) return stdout;
  throw new SetupError(
    [`kind ${args.slice(0, 2).join(' ')} failed:`, indentLastLines(stderr), `Correct that, ${useLocal}`].join('\n'),
  );
}
