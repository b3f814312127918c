import type { Deployment, HostState } from '../host-state.js';
import { type Action, answer, change, operands, type Program } from './command.js';

function status({ staged, booted, rollback }: HostState): object {
  const entry = (deployment: Deployment | undefined, flags: object): object[] =>
    deployment
      ? [
          {
            booted: false,
            ...flags,
            'container-image-reference': `ostree-unverified-registry:${deployment.image}`,
            'custom-origin': [`pivot://${deployment.image}`],
          },
        ]
      : [];
  return {
    deployments: [...entry(staged, { staged: true }), ...entry(booted, { booted: true }), ...entry(rollback, {})],
  };
}

function kargs(args: string[], state: HostState): Action | undefined {
  let next = (state.staged ?? state.booted).kernelArguments;
  if (args.length === 0) return answer(`${next.join(' ')}\n`);
  const edits = [...args.join(' ').matchAll(/(?:^| )--(append|append-if-missing|delete|delete-if-present)[= ](\S+)/g)];
  if (edits.map(([text]) => text).join('') !== args.join(' ')) return undefined;
  for (const [, edit = '', argument = ''] of edits) {
    if (edit.startsWith('delete')) next = next.filter((present) => present !== argument);
    else if (edit === 'append' || !next.includes(argument)) next = [...next, argument];
  }
  return change(() => state.stage({ kernelArguments: next }));
}

function cleanup(args: string[], state: HostState): Action {
  const asked = (short: string, long: string): boolean =>
    args.some((arg) => arg === long || (/^-\w+$/.test(arg) && arg.includes(short)));
  const [rollback, pending] = [asked('r', '--rollback') && state.rollback, asked('p', '--pending') && state.staged];
  if (!rollback && !pending) return answer('Deployments unchanged.\n');
  return change(() => {
    if (rollback) state.rollback = undefined;
    if (pending) state.staged = undefined;
  });
}

export const rpmOstree: Program = ([verb, ...args], state) => {
  switch (verb) {
    case '--version':
      return answer("rpm-ostree:\n Version: '2025.6'\n Features:\n  - container\n");
    case 'status':
      return answer(
        args.includes('--json')
          ? JSON.stringify(status(state))
          : `State: idle\nDeployments:\n* ${state.booted.image}\n`,
      );
    case 'kargs':
      return kargs(args, state);
    case 'cleanup':
      return cleanup(args, state);
    case 'rebase': {
      const image = /^ostree-[\w-]+:(?:docker:\/\/|registry:)?(.+)$/.exec(operands(args)[0] ?? '')?.[1];
      return image === undefined ? undefined : change(() => state.stage({ image }));
    }
    default:
      return undefined;
  }
};
