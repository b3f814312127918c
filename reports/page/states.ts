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
  if (node.windowsVersion) return { label: 'configured', tone: 'settled' };
  return state ? { label: state, tone: 'settled' } : { label: 'Ready', tone: 'neutral' };
}

const tones: [RegExp, Tone][] = [
  [/Degraded|Failed/, 'bad'],
  [/deleting/i, 'down'],
  [/paused/, 'pending'],
  [/Updating|Progressing|Provision/, 'working'],
  [/Updated|Available|Running/, 'settled'],
];

/** Its phase, its conditions that are True, and whether it is paused or on its way out. */
function standingOf(facts: Record<string, unknown>): string {
  if (facts.deleting === true || facts.terminating === true) return 'deleting';
  const conditions = Object.keys(facts).filter((name) => facts[name] === 'True');
  return [facts.paused === true && 'paused', facts.phase, ...conditions].filter(Boolean).join(', ');
}

const listed = (facts: object): string =>
  Object.entries(facts)
    .filter(([name]) => !/generation$/i.test(name))
    .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
    .join(', ');

export function stateOf(kind: string, facts: object): State {
  if (kind === 'Node') return nodeState(facts as NodeFacts);
  const label = standingOf({ ...facts });
  if (label || kind === 'MachineConfigPool' || kind === 'Machine')
    return { label, tone: tones.find(([pattern]) => pattern.test(label))?.[1] ?? 'neutral' };
  // An object with no status, such as a MachineSet or a Secret, is told by its facts.
  const told = listed(facts);
  return told ? { label: told, tone: 'facts' } : { label: 'nothing set', tone: 'neutral' };
}
