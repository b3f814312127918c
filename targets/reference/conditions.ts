import type { Condition } from '../../helpers/kube/objects.js';
import { has } from './defects.js';

/** Sets conditions by type. One whose status stays keeps its transition time. */
export function withConditions(
  existing: Condition[] = [],
  wanted: Record<string, boolean>,
  messages: Record<string, string> = {},
): Condition[] {
  const set = Object.entries(wanted).map(([type, value]): Condition => {
    const status = value ? 'True' : 'False';
    const unchanged = existing.find((condition) => condition.type === type && condition.status === status);
    if (unchanged && has('keep-first-reason')) return unchanged;
    const lastTransitionTime = unchanged?.lastTransitionTime ?? new Date().toISOString().replace(/\.\d+/, '');
    return { type, status, lastTransitionTime, ...(messages[type] && { message: messages[type] }) };
  });
  return [...existing.filter(({ type }) => !(type in wanted)), ...set];
}

export function holds(conditions: Condition[] | undefined, type: string): boolean {
  return conditions?.some((condition) => condition.type === type && condition.status === 'True') ?? false;
}
