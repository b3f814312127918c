import { type Change, type History, madeBy } from '../history/history.js';

export interface TaintSpell {
  node: string;
  taint: string;
  added: Change<'Node'>;
  /** Absent while the taint lasts, or when it went with its node. */
  removed?: Change<'Node'>;
  /** The controller added it. */
  own: boolean;
}

/** Each time that a taint was on a node. */
export function taintSpells(history: History): TaintSpell[] {
  const spells: TaintSpell[] = [];
  const latest = new Map<string, TaintSpell>();
  for (const change of history.changesOf('Node')) {
    const { key: node, before, after } = change;
    if (!after) continue;
    for (const taint of after.taints.filter((candidate) => !before?.taints.includes(candidate))) {
      const spell = { node, taint, added: change, own: madeBy(change, 'controller') };
      spells.push(spell);
      latest.set(`${node} ${taint}`, spell);
    }
    for (const taint of before?.taints.filter((candidate) => !after.taints.includes(candidate)) ?? []) {
      const spell = latest.get(`${node} ${taint}`);
      if (spell) spell.removed = change;
    }
  }
  return spells;
}
