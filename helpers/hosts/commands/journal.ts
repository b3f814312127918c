import type { HostState, JournalEntry } from '../host-state.js';
import { answer, operands, type Program } from './command.js';

export const loginEntry: JournalEntry = {
  MESSAGE: 'New session 1 of user core.',
  MESSAGE_ID: '8d45620c1a4348dbb17410da57c60c66',
  _SYSTEMD_UNIT: 'systemd-logind.service',
};

const valueOf = (args: string[], flag: string): string | undefined =>
  args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;

function filterOf(args: string[], { bootIds }: HostState): (entry: JournalEntry) => boolean {
  const wanted = args.flatMap((arg) => (/^[A-Z_]+=/.test(arg) ? [arg.split(/=(.*)/s)] : []));
  const unit = valueOf(args, '-u');
  if (unit) wanted.push(['_SYSTEMD_UNIT', unit]);
  if (args.includes('-b')) wanted.push(['_BOOT_ID', bootIds.at((Number(valueOf(args, '-b')) || 0) - 1) ?? '']);
  return (entry) => wanted.every(([field = '', value]) => entry[field] === value);
}

export const journalctl: Program = (args, state) => {
  if (args.includes('--list-boots')) {
    return answer(
      state.bootIds.map((id, index) => `${index + 1 - state.bootIds.length} ${id.replaceAll('-', '')}\n`).join(''),
    );
  }
  const matches = filterOf(args, state);
  const shown = (entry: JournalEntry): string =>
    matches(entry) ? `${valueOf(args, '-o') === 'json' ? JSON.stringify(entry) : entry.MESSAGE}\n` : '';
  return {
    effect: 'read',
    async perform(call) {
      call.print(state.journal.map(shown).join(''));
      if (!args.includes('-f') && !args.includes('--follow')) return;
      const follow = (entry: JournalEntry): void => call.print(shown(entry));
      state.on('entry', follow);
      await call.closed;
      state.off('entry', follow);
    },
  };
};

export const logger: Program = (args, state) => {
  // RHEL 7's logger cannot write fields.
  if (args.includes('--help'))
    return answer(`Usage: logger [options] [message]\n${state.kind === 'rhcos' ? ' --journald\n' : ''}`);
  return {
    effect: 'read',
    async perform(call) {
      const text = operands(args).join(' ') || (await call.readInput()).trimEnd();
      const fields = args.includes('--journald') ? text.split('\n').map((line) => line.split(/=(.*)/s, 2)) : [];
      state.log({ MESSAGE: text, ...(Object.fromEntries(fields) as object) });
    },
  };
};
