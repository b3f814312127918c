// What a sandbox must show of the machine so that a script can run there.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { execaSync } from 'execa';
import { isSystemProgram } from '../helpers/sandbox/root-folder.js';
import { needsCopy } from '../helpers/sandbox/sandbox-user.js';
import { chunksOf } from '../helpers/system/chunks.js';

const interpreter = /^(node|nodejs|python[\d.]*|ruby|perl|(ba|da)?sh)$/;
// A variable that names a path there means the sandbox's, even if this machine has one too.
const ofEveryHost = /^\/(dev|etc|proc|run|sys|usr|var(?!\/(home|tmp)\/))(\/|$)/;
const systemPython = '/usr/bin/python3';
const projectMarks = ['package.json', 'pyproject.toml', 'setup.py', 'Gemfile'];

const isFile = (path: string): boolean => isAbsolute(path) && existsSync(path) && statSync(path).isFile();

function hasShebang(program: string): boolean {
  const [start] = chunksOf(program);
  return start?.subarray(0, 2).toString() === '#!';
}

/** These would show the user's whole home, or cover a folder that the sandbox has of its own. */
const isTooWide = (folder: string): boolean =>
  dirname(dirname(folder)) === dirname(folder) ||
  /^\/(usr(\/local)?(\/s?bin)?|var\/\w+)$/.test(folder) ||
  [homedir(), tmpdir()].some((wide) => `${wide}/`.startsWith(`${folder}/`));

/** The script's project, for its imports. With no mark of one it is the script's folder, or the script alone. */
function ownFiles(script: string): string {
  for (let folder = dirname(script); !isTooWide(folder); folder = dirname(folder))
    if (projectMarks.some((mark) => existsSync(join(folder, mark)))) return folder;
  return isTooWide(dirname(script)) ? script : dirname(script);
}

/** A Python from pyenv, conda or a virtual environment is a shim or a link, and keeps its library elsewhere. */
function realPython(program: string, isBare: boolean): { program: string; mounts: string[] } {
  const ask = 'import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep="\\n")';
  const { stdout, failed } = execaSync(program, ['-c', ask], { stdin: 'ignore', timeout: 15_000, reject: false });
  const [executable = program, ...prefixes] = failed ? [] : stdout.split('\n');
  // A copy of a whole installation takes minutes, so a bare name then means what it would on the sandbox's PATH.
  const [prefix, base] = prefixes;
  if (isBare && prefix && prefix === base && needsCopy(prefix) && existsSync(systemPython))
    return { program: systemPython, mounts: [] };
  return { program: executable, mounts: prefixes.filter((prefix) => !isTooWide(prefix)) };
}

/**
 * `words` are the command's, with their variables filled in. `isOwn` tells an argument that names a file of this machine
 * from one that means a path inside the sandbox, and a program's path from its bare name.
 */
export function scriptFiles(
  words: string[],
  isOwn: (position: number) => boolean,
): { program: string; mounts: string[] } {
  const [given = '', ...args] = words;
  const isInterpreter = interpreter.test(basename(given));
  const python =
    basename(given).startsWith('python') && isInterpreter && !isSystemProgram(given)
      ? realPython(given, !isOwn(0))
      : undefined;
  const first = args.find((word) => !word.startsWith('-')) ?? '';
  const script = isInterpreter
    ? args.find((word, index) => isFile(word) && (word === first || isOwn(index + 1)))
    : hasShebang(given) && given;
  const scripts = script && !isSystemProgram(script) ? [script, realpathSync(script)] : [];
  const named = args.filter(
    (word, index) =>
      isOwn(index + 1) &&
      isAbsolute(word) &&
      !ofEveryHost.test(word) &&
      existsSync(word) &&
      (isFile(word) || !isTooWide(word)),
  );
  return { program: python?.program ?? given, mounts: [...(python?.mounts ?? []), ...scripts.map(ownFiles), ...named] };
}
