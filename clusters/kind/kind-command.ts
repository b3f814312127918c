import { execa } from 'execa';
import { indentLastLines } from '../../helpers/system/last-lines.js';
import { findProgram } from '../../helpers/system/programs.js';
import { SetupError } from '../../helpers/system/setup-error.js';

const engineMs = 30_000;
const kindMs = 15 * 60_000;
const shownLines = 10;
const useLocal = 'or use --cluster local, which needs no containers.';

export interface KindProgram {
  path: string;
  /** Makes kind use the engine that was seen to answer. */
  env: Record<string, string>;
}

/** Why kind cannot use an engine. Empty when it is not installed or says nothing, and undefined when it can. */
async function objectionTo(engine: string, chosenByUser: boolean): Promise<string | undefined> {
  const options = { reject: false, stdin: 'ignore', timeout: engineMs } as const;
  const { failed, timedOut, stderr = '' } = await execa(engine, ['info'], options);
  if (timedOut) return `    no answer in ${engineMs / 1000} s`;
  if (failed) return indentLastLines(stderr, 3);
  // The same test as kind's own. Podman behind a `docker` command refuses what kind asks of Docker.
  if (engine !== 'docker' || chosenByUser) return undefined;
  const { stdout } = await execa(engine, ['-v'], options);
  return stdout.startsWith('Docker version') ? undefined : `    it is not Docker, but ${stdout.split('\n')[0]}`;
}

export async function findKind(): Promise<KindProgram> {
  const wanted = process.env.KIND_EXPERIMENTAL_PROVIDER;
  const engines = wanted ? [wanted] : ['docker', 'podman'];
  const objections = await Promise.all(engines.map((engine) => objectionTo(engine, Boolean(wanted))));
  const engine = engines[objections.indexOf(undefined)];
  if (!engine) {
    const told = engines.flatMap((name, index) => (objections[index] ? `\n  ${name}:\n${objections[index]}` : []));
    const remedy = told.length > 0 ? `${told.join('')}\nCorrect that` : ' Start one';
    throw new SetupError(
      `kind needs a running container engine, and ${engines.map((name) => `"${name} info"`).join(' and ')} failed.${remedy}, ${useLocal}`,
    );
  }
  const path = findProgram('kind');
  if (!path) throw new SetupError(`kind is not on PATH. Install it from https://kind.sigs.k8s.io, ${useLocal}`);
  return { path, env: { KIND_EXPERIMENTAL_PROVIDER: engine } };
}

/** kind says what failed first, and then prints all that kubeadm said. */
function gistOf(stderr: string): string {
  const lines = stderr.trimEnd().split('\n');
  const verdicts = lines
    .slice(0, -shownLines)
    .filter((line) => /^error(:| execution)/i.test(line))
    .slice(0, 3);
  const rest = verdicts.length > 0 ? [...verdicts, '...'] : [];
  return indentLastLines([...rest, ...lines.slice(-shownLines)].join('\n'), Infinity);
}

export async function runKind({ path, env }: KindProgram, args: string[], input = ''): Promise<string> {
  const { failed, stdout, stderr } = await execa(path, args, { env, input, reject: false, timeout: kindMs });
  if (!failed) return stdout;
  throw new SetupError(
    [`kind ${args.slice(0, 2).join(' ')} failed:`, gistOf(stderr), `Correct that, ${useLocal}`].join('\n'),
  );
}

/** Left to itself, kind takes Docker whenever that is installed. */
export function deleteCommand(
  name: string,
  { KIND_EXPERIMENTAL_PROVIDER: engine = 'docker' }: KindProgram['env'] = {},
): string {
  return `${engine === 'docker' ? '' : `KIND_EXPERIMENTAL_PROVIDER=${engine} `}kind delete cluster --name ${name}`;
}
