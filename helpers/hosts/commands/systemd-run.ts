import { basename } from 'node:path';
import type { HostState } from '../host-state.js';
import { type Action, type Program, refusal } from './command.js';
import { withFlags } from './flags.js';

const withValue = 'unit|u description property|p setenv|E on-active timer-property service-type slice'.split(' ');
const known = `${withValue.map((flag) => `${flag}=`).join(' ')} collect|G wait pipe|P quiet|q no-block no-ask-password scope system remain-after-exit|r`;
const spellings = withValue.flatMap((flag) =>
  flag.split('|').map((name) => (name.length > 1 ? `--${name}` : `-${name}`)),
);

/** Its own flags end at the first word that is neither one nor the value of one. */
function commandStart(args: string[]): number {
  let index = 0;
  while (args[index]?.startsWith('-') && args[index] !== '--') index += spellings.includes(args[index] ?? '') ? 2 : 1;
  return index;
}

/** The one command of a shell's line, which may sleep or sync first. */
function withoutShell(words: string[]): string[] {
  const [program = '', flag, line = ''] = words;
  if (!/^(ba)?sh$/.test(basename(program)) || flag !== '-c') return words;
  const command = line.replace(/^(\s*(sleep \S+?|sync)\s*(;|&&))*\s*(exec )?/, '');
  if (/[;&|<>`$\n]/.test(command.replace(/'[^']*'|"[^"`$]*"/g, ''))) return words;
  return (command.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? []).map((word) => word.replace(/(['"])(.*?)\1/gs, '$2'));
}

/** Runs another of the host's programs, once the units that it requires are found. */
export function systemdRun(programs: ReadonlyMap<string, Program>): Program {
  return (args: string[], state: HostState): Action | undefined => {
    const start = commandStart(args);
    return withFlags(args.slice(0, start), known, (flags) => {
      const required = flags
        .all('property')
        .flatMap((one) => /^(?:Requires|Requisite|BindsTo)=(.*)/.exec(one)?.[1]?.split(' ') ?? []);
      const missing = required.find((name) => name && !state.units.stateOf(name));
      if (missing) return refusal(`Failed to start transient service unit: Unit ${missing} not found.`);
      const [program = '', ...rest] = withoutShell(args.slice(args[start] === '--' ? start + 1 : start));
      return programs.get(basename(program))?.(rest, state);
    });
  };
}
