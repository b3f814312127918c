import type { JSX } from 'preact';
import type { Lane, Mark, Shape, Tone } from '../model.js';

const tones: [Tone, string][] = [
  ['settled', 'settled'],
  ['pending', 'targeted or paused'],
  ['draining', 'drain or uncordon requested'],
  ['working', 'working'],
  ['down', 'NotReady or deleting'],
  ['bad', 'degraded'],
];

const shapes: [Shape, string][] = [
  ['change', 'change'],
  ['request', 'request'],
  ['host', 'on the host'],
  ['process', 'process'],
  ['fault', 'injected fault'],
  ['other', 'step of the scenario'],
];

/** Names only what the chart holds. */
export function Legend({ lanes, marks }: { lanes: Lane[]; marks: Mark[] }): JSX.Element {
  const drawn = [...new Set(marks.map(({ lane }) => lane))].flatMap((position) => lanes[position] ?? []);
  const entries = [
    ...tones
      .filter(([tone]) => drawn.some(({ states }) => states.some((span) => span.tone === tone)))
      .map(([tone, name]) => [`state tone-${tone}`, name]),
    ...(drawn.some(({ cordons }) => cordons.length > 0) ? [['cordon', 'cordoned']] : []),
    ...shapes
      .filter(([shape]) => marks.some((mark) => mark.shape === shape))
      .map(([shape, name]) => [`mark shape-${shape}`, name]),
  ];
  return (
    <ul class="legend">
      {entries.map(([look, name]) => (
        <li>
          <i class={look} /> {name}
        </li>
      ))}
    </ul>
  );
}
