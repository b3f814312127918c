import type { Deployment, HostState } from '../host-state.js';
import { type Action, answer, change, type Program, refusal } from './command.js';
import { type Flags, withFlags } from './flags.js';

function status({ staged, booted, rollback }: HostState, flags: Flags): Action {
  const entries = [staged, booted, rollback].flatMap((one) =>
    one && (one === booted || !flags.has('booted')) ? one : [],
  );
  const deployments = entries.map((deployment) => ({
    booted: deployment === booted,
    staged: deployment === staged,
    'container-image-reference': `ostree-unverified-registry:${deployment.image}`,
    'custom-origin': [`pivot://${deployment.image}`],
  }));
  const lines = entries.map((deployment) => `${deployment === booted ? '*' : ' '} ${deployment.image}\n`);
  return answer(
    flags.has('json') ? JSON.stringify({ deployments }) : `State: idle\nDeployments:\n${lines.join('')}`,
    flags.has('pending-exit-77') && staged ? 77 : 0,
  );
}

function staging(state: HostState, next: Partial<Deployment>, flags: Flags): Action {
  return { ...change(() => state.stage(next)), effect: flags.has('reboot') ? 'reboot' : 'change' };
}

const keyOf = (argument: string): string => argument.replace(/=.*/s, '');

/** Where the argument is, or why it cannot be told. A bare key stands for its only value. */
function find(present: string[], argument: string): number | string {
  if (present.includes(argument)) return present.indexOf(argument);
  const key = keyOf(argument);
  const count = present.map(keyOf).filter((other) => other === key).length;
  if (count === 0) return `No key '${key}' found`;
  if (key !== argument) return `No karg '${argument}' found`;
  return count > 1 ? `Multiple values for key '${key}' found` : present.map(keyOf).indexOf(key);
}

/** Whatever their order on the command line, deletions come first. A text is the error. */
function edited(old: string[], flags: Flags): string[] | string {
  const words = (name: string): string[] =>
    flags.all(name).flatMap((value) => value.match(/(?:[^\s"]|"[^"]*")+/g) ?? []);
  const next = [...old];
  const replacements = words('replace').map((word) => {
    const [, key, from, to] = /^([^=]*)=([^=]*)=(.*)$/s.exec(word) ?? [];
    return to === undefined ? [keyOf(word), word] : [`${key}=${from}`, `${key}=${to}`];
  });
  for (const [argument = '', ...instead] of [...words('delete').map((word) => [word]), ...replacements]) {
    const index = find(next, argument);
    if (typeof index === 'string') return index;
    next.splice(index, 1, ...instead);
  }
  for (const argument of words('delete-if-present'))
    if (next.includes(argument)) next.splice(next.indexOf(argument), 1);
  next.push(...words('append'));
  for (const argument of words('append-if-missing')) if (!next.includes(argument)) next.push(argument);
  return next;
}

const edits = ['append', 'append-if-missing', 'delete', 'delete-if-present', 'replace'];

function kargs(state: HostState, flags: Flags): Action | undefined {
  if (flags.operands.length > 0) return undefined;
  const old = (flags.has('import-proc-cmdline') ? state.booted : (state.staged ?? state.booted)).kernelArguments;
  if (!edits.some((edit) => flags.has(edit)))
    return flags.has('reboot')
      ? refusal('error: Cannot reboot when kernel arguments not changed')
      : answer(`${old.join(' ')}\n`);
  if (flags.has('delete') && flags.has('replace')) return refusal('error: Cannot specify both --delete and --replace');
  const next = edited(old, flags);
  if (typeof next === 'string') return refusal(`error: ${next}`);
  const conditional = !['append', 'delete', 'replace'].some((edit) => flags.has(edit));
  if (conditional && next.join(' ') === old.join(' '))
    return answer('No changes.\n', flags.has('unchanged-exit-77') ? 77 : 0);
  return staging(state, { kernelArguments: next }, flags);
}

function rebase(state: HostState, flags: Flags): Action | undefined {
  const [reference, ...more] = flags.operands;
  if (reference === undefined) return refusal('error: Must specify refspec, or -b branch or -r remote');
  const image = /^ostree-[\w-]+:(?:docker:\/\/|registry:)?(.+)$/.exec(reference)?.[1];
  if (image === undefined || more.length > 0) return undefined;
  if (image === (state.staged ?? state.booted).image) return refusal(`error: Old and new refs are equal: ${reference}`);
  return flags.has('download-only') ? answer() : staging(state, { image }, flags);
}

function cleanup(state: HostState, flags: Flags): Action {
  if (!['base', 'pending', 'rollback', 'repomd'].some((name) => flags.has(name)))
    return refusal('error: At least one cleanup option must be specified');
  const [rollback, pending] = [flags.has('rollback') && state.rollback, flags.has('pending') && state.staged];
  if (!rollback && !pending) return answer('Deployments unchanged.\n');
  return change(() => {
    if (rollback) state.rollback = undefined;
    if (pending) state.staged = undefined;
  });
}

const verbs = new Map<string, [known: string, act: (state: HostState, flags: Flags) => Action | undefined]>([
  ['status', ['json booted|b verbose|v pending-exit-77', status]],
  ['kargs', [`${edits.map((edit) => `${edit}=`).join(' ')} reboot unchanged-exit-77 import-proc-cmdline`, kargs]],
  [
    'rebase',
    [
      'reboot|r experimental skip-purge bypass-driver download-only cache-only|C custom-origin-url= custom-origin-description=',
      rebase,
    ],
  ],
  ['cleanup', ['base|b pending|p rollback|r repomd|m', cleanup]],
]);

/** What these would do to a host is not known here. */
const otherVerbs =
  `apply-live cancel compose coreos-rootfs db deploy ex finalize-deployment initramfs initramfs-etc install
  override pkg-add pkg-remove refresh-md reload remove reset rollback rpm search start-daemon uninstall unlock update
  upgrade usroverlay`.split(/\s+/);

export const rpmOstree: Program = ([verb = '', ...args], state) => {
  if (verb === '--version') return answer("rpm-ostree:\n Version: '2025.6'\n Features:\n  - container\n");
  const [known, act] = verbs.get(verb) ?? [];
  if (!act && !verb.startsWith('-') && !otherVerbs.includes(verb)) return refusal(`error: Unknown command '${verb}'`);
  return act && withFlags(args, `${known} quiet|q`, (flags) => act(state, flags));
};
