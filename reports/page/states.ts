// Sums up an object's facts in a word or two. It is for the eye only: no verdict rests on it.
import type { NodeFacts } from '../../helpers/history/facts.js';
import type { Span, Tone } from './model.js';

export type State = Pick<Span, 'label' | 'tone'>;

function nodeState(node: NodeFacts): State {
  const { ready, state, desiredDrain, lastAppliedDrain, desiredConfig, currentConfig } = node;
  if (state === 'Degraded' || state === 'Unreconcilable') return { label: state, tone: 'bad' };
  if (!ready) return { label: 'NotReady', tone: 'down' };
  if (desiredDrain !== undefined && desiredDrain !== lastAppliedDrain)
    return { label: `${desiredDrain.split('-')[0]} requested`, tone: 'draining' };
  if (state !== undefined && state !== 'Done') return { label: state, tone: 'working' };
  if (desiredConfig !== currentConfig) return { label: 'targeted', tone: 'pending' };
  return { label: state ?? 'Ready', tone: 'settled' };
}

const tones: [RegExp, Tone][] = [
  [/Degraded|Failed/, 'bad'],
  [/deleting|terminating/i, 'down'],
  [/paused/, 'pending'],
  [/Updating|Progressing|Provision/, 'working'],
  [/Updated|Available|Running/, 'settled'],
];

/** Any other kind: its phase, its conditions that are True, and the flags that hold it back. */
function generalState(facts: object): State {
  const words = Object.entries(facts).flatMap(([name, value]: [string, unknown]) => {
    if (name === 'phase' && typeof value === 'string') return [value];
    return value === 'True' || (value === true && /^(paused|deleting|terminating)$/.test(name)) ? [name] : [];
  });
  const label = words.join(', ');
  return { label, tone: tones.find(([pattern]) => pattern.test(label))?.[1] ?? 'neutral' };
}

export const stateOf = (kind: string, facts: object): State =>
  kind === 'Node' ? nodeState(facts as NodeFacts) : generalState(facts);
