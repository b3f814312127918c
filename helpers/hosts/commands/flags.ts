import { parseArgs } from 'node:util';
import type { Action } from './command.js';

export interface Flags {
  operands: string[];
  has(name: string): boolean;
  /** The values of a flag, in order. */
  all(name: string): string[];
}

/** `known` names flags as `all`, `reboot|r` or, for one that takes a value, `output|o=`. */
function optionsOf(known: string): Record<string, { type: 'string' | 'boolean'; short?: string; multiple: true }> {
  return Object.fromEntries(
    (known.match(/\S+/g) ?? []).map((flag) => {
      const [long = '', short] = flag.replace('=', '').split('|');
      return [long, { type: flag.endsWith('=') ? 'string' : 'boolean', multiple: true, ...(short && { short }) }];
    }),
  );
}

/** A flag that is not `known` fails the command, and leaves open what a real host would have done. */
export function withFlags(
  args: string[],
  known: string,
  act: (flags: Flags) => Action | undefined,
): Action | undefined {
  let parsed;
  try {
    parsed = parseArgs({ args, options: optionsOf(known), allowPositionals: true });
  } catch (error) {
    return {
      effect: 'unknown',
      perform(call) {
        call.printError(`${call.program} of the fake host: ${(error as Error).message.split('. ')[0]}\n`);
        return 1;
      },
    };
  }
  const { values, positionals } = parsed;
  return act({ operands: positionals, has: (name) => name in values, all: (name) => (values[name] ?? []).map(String) });
}
