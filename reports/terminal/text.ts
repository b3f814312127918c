import { styleText } from 'node:util';
import type { Verdict } from '../../helpers/verdicts/requirement.js';

/** Text from a cluster or a target must not steer the terminal. */
export function plain(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const plainLines = (text: string): string =>
  text
    .split(/\r?\n/)
    .map((line) => plain(line.replaceAll('\t', ' ')))
    .join('\n');

export function paint(style: 'red' | 'green' | 'yellow' | 'dim' | 'bold', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

const marks = {
  pass: ['green', '✓'],
  fail: ['red', '✗'],
  inconclusive: ['yellow', '?'],
  skipped: ['dim', '-'],
} as const;

export function mark(verdict: Verdict): string {
  const [style, sign] = marks[verdict];
  return paint(style, sign);
}

export function shellLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
