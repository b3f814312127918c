import type { Finding } from '../../helpers/verdicts/finding.js';
import { mark, paint, plain, shellLine } from './text.js';

/** Tells a failure so that it can be followed without the source at hand. */
export function failureStory({ requirement, scenario, reason, evidence = [] }: Finding, again: string[]): string {
  const start = evidence[0]?.ms ?? 0;
  const width = Math.max(0, ...evidence.map(({ actor }) => actor.length));
  const lines = evidence.map(({ ms, actor, text, note }) => {
    const time = `${((ms - start) / 1000).toFixed(2)} s`.padStart(10);
    return `${paint('dim', time)}  ${plain(actor.padEnd(width))}  ${plain(text)}${note ? `   ${paint('red', plain(note))}` : ''}`;
  });
  return [
    `${mark('fail')} ${paint('bold', requirement)}   ${plain(reason)}`,
    ...lines,
    paint('dim', `  in: ${plain(scenario)}`),
    `  again: ${plain(shellLine(['nlc', 'run', ...again, '--only', requirement]))}`,
  ].join('\n');
}
