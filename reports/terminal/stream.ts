import type { StreamLine } from '../../helpers/harness/commentary.js';
import { clock } from '../page/model.js';
import { paint, plain, plainLines } from './text.js';

const sourceWidth = 12;

/** An event begins with its time, and a line of a log stands behind a bar. */
export function streamLine({ ms, source, text }: StreamLine): string {
  const who = plain(source).padEnd(sourceWidth);
  if (ms === undefined) return paint('dim', `${''.padStart(10)}  ${who}| ${plainLines(text.replace(/\r$/, ''))}`);
  return `${paint('dim', clock(ms).padStart(10))}  ${who}  ${plain(text)}`;
}
