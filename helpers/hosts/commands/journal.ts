import type { HostState, JournalEntry } from '../host-state.js';
import { type Action, answer, type Program } from './command.js';
import { type Flags, withFlags } from './flags.js';

export const loginEntry: JournalEntry = {
  MESSAGE: 'New session 1 of user core.',
  MESSAGE_ID: '8d45620c1a4348dbb17410da57c60c66',
  _SYSTEMD_UNIT: 'systemd-logind.service',
};

function filterOf(flags: Flags, { bootIds }: HostState): (entry: JournalEntry) => boolean {
  const wanted = [
    ...flags.operands.map((match) => match.split(/=(.*)/s)),
    ...flags.all('unit').map((unit) => ['_SYSTEMD_UNIT', unit]),
    ...flags.all('identifier').map((tag) => ['SYSLOG_IDENTIFIER', tag]),
    ...flags.all('boot').map((offset) => ['_BOOT_ID', bootIds.at(Number(offset) - 1) ?? '']),
  ];
  return (entry) => wanted.every(([field = '', value]) => entry[field] === value);
}

function entries(flags: Flags, state: HostState): Action {
  if (flags.has('list-boots')) {
    return answer(
      state.bootIds.map((id, index) => `${index + 1 - state.bootIds.length} ${id.replaceAll('-', '')}\n`).join(''),
    );
  }
  const matches = filterOf(flags, state);
  const shown = (entry: JournalEntry): string =>
    `${flags.all('output')[0] === 'json' ? JSON.stringify(entry) : entry.MESSAGE}\n`;
  return {
    effect: 'read',
    async perform(call) {
      const all = state.journal.filter(matches).map(shown);
      const last = all.slice(Math.max(0, all.length - Number(flags.all('lines')[0] ?? Infinity)) || 0);
      call.print((flags.has('reverse') ? last.reverse() : last).join(''));
      if (!flags.has('follow')) return;
      const follow = (entry: JournalEntry): void => call.print(matches(entry) ? shown(entry) : '');
      state.on('entry', follow);
      await call.closed;
      state.off('entry', follow);
    },
  };
}

/** The offset of `-b` is optional, and may start with a dash. */
function withBootOffset(args: string[]): string[] {
  const isBoot = (arg = ''): boolean => arg === '-b' || arg === '--boot';
  const isOffset = (arg = ''): boolean => /^-?\d+$/.test(arg);
  return args.flatMap((arg, index) => {
    if (isBoot(arg)) return `--boot=${isOffset(args[index + 1]) ? args[index + 1] : 0}`;
    return isBoot(args[index - 1]) && isOffset(arg) ? [] : arg;
  });
}

export const journalctl: Program = (args, state) =>
  withFlags(
    withBootOffset(args),
    'list-boots boot|b= unit|u= identifier|t= output|o= lines|n= follow|f reverse|r no-pager quiet|q all|a',
    (flags) => entries(flags, state),
  );

export const logger: Program = (args, state) => {
  // RHEL 7's logger cannot write fields.
  const journald = state.kind === 'rhcos' ? ' --journald\n' : '';
  return withFlags(args, `help tag|t= priority|p= stderr|s id|i ${journald && 'journald'}`, (flags) => {
    if (flags.has('help')) return answer(`Usage: logger [options] [message]\n${journald}`);
    return {
      effect: 'read',
      async perform(call) {
        const text = flags.operands.join(' ') || (await call.readInput()).trimEnd();
        const fields = flags.has('journald') ? text.split('\n').map((line) => line.split(/=(.*)/s, 2)) : [];
        const tags = flags.all('tag').map((tag) => ['SYSLOG_IDENTIFIER', tag]);
        state.log({ MESSAGE: text, ...(Object.fromEntries([...tags, ...fields]) as object) });
      },
    };
  });
};
