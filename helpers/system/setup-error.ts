import { closest, distance } from 'fastest-levenshtein';

/** A mistake in the user's input or set-up. Its message names the cause and the remedy, and the exit code is 2. */
export class SetupError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The nearest of the known names as a question, or all of them when none is near and they are few. */
export function suggestion(wrong: string, known: readonly string[]): string {
  if (known.length === 0) return 'There are none.';
  const nearest = known.find((name) => name.endsWith(`/${wrong}`)) ?? closest(wrong, known);
  const near = nearest.endsWith(`/${wrong}`) || distance(wrong, nearest) <= Math.max(2, wrong.length / 3);
  return near || known.length > 12 ? `Did you mean ${nearest}?` : `Choose from: ${known.join(', ')}.`;
}

/** The user can correct it: a mistake in the input, or a call that the system refused. */
export const isSetupTrouble = (error: unknown): error is Error =>
  error instanceof SetupError || (error instanceof Error && 'syscall' in error);
