// An image as the root of a sandbox.
import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  chmodSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** The sandbox mounts its own there. */
const reserved = ['/.nlc', '/proc', '/dev'];
const editable = /^\/(etc|var|run|tmp|home|root)\//;

/**
 * Gives a process an image's files. A copy of all would take seconds, so most are hard links, and those are as
 * read-only as the unpacked image is.
 */
export function cloneImage(image: string, root: string, folder = '/'): void {
  mkdirSync(join(root, folder), { recursive: true });
  for (const entry of readdirSync(join(image, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const [from, to] = [join(image, path), join(root, path)];
    if (reserved.includes(path)) continue;
    if (entry.isDirectory()) cloneImage(image, root, path);
    else if (entry.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    else if (!editable.test(path)) linkSync(from, to);
    else {
      copyFileSync(from, to);
      chmodSync(to, statSync(from).mode | 0o200);
    }
  }
}

/** How this machine's bash and Node run in an image, which has other libraries or none. */
export interface GuestTools {
  /** Files and folders of the machine, by their path inside. */
  shown: Record<string, string>;
  /** A script that runs its arguments with the machine's libraries. */
  runner: { path: string; text: string };
  bash: string[];
  node: string[];
}

function findGuestTools(): GuestTools {
  const loaded = readFileSync('/proc/self/maps', 'utf8').match(/\/.*\.so(\.\d+)*$/gm) ?? [];
  const loader = loaded.find((path) => /\/ld-[^/]*$/.test(path));
  if (!loader) throw new Error(`an image needs a Node.js that is linked dynamically, and ${process.execPath} is not`);
  const folders = [...new Set(loaded.map((path) => dirname(path)))];
  const libraries = Object.fromEntries(folders.map((folder, index) => [`/.nlc/lib${index}`, folder]));
  // A #! line passes one argument, and then the script's own path. So that path is also the list of folders.
  const runner = { path: `${Object.keys(libraries).join(':')}:/run`, text: '#!/.nlc/loader --library-path\n' };
  return {
    shown: {
      ...libraries,
      '/.nlc/loader': loader,
      '/.nlc/bash': ['/usr/bin/bash'].find(existsSync) ?? '/bin/bash',
      '/.nlc/node': process.execPath,
    },
    runner,
    bash: [runner.path, '/.nlc/bash'],
    node: [runner.path, '/.nlc/node'],
  };
}

let found: GuestTools | undefined;
export const guestTools = (): GuestTools => (found ??= findGuestTools());
