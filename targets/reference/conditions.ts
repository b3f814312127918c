import type { Condition } from '../../helpers/kube/objects.js';

/** Sets conditions by type. One whose status stays keeps its transition time. */
export function withConditions(existing: Condition[] = [], wanted: Record<string, boolean>): Condition[] {
  const set = Object.entries(wanted).map(([type, value]): Condition => {
    const status = value ? 'True' : 'False';
    const unchanged = existing.find((condition) => condition.type === type && condition.status === status);
    return unchanged ?? { type, status, lastTransitionTime: new Date().toISOString().replace(/\.\d+/, '') };
  });
  return [...existing.filter(({ type }) => !(type in wanted)), ...set];
}

export function holds(conditions: Condition[] | undefined, type: string): boolean {
  return conditions?.some((condition) => condition.type === type && condition.status === 'True') ?? false;
}
