// What each role was allowed to do, set against what it did.
import type { EventOf } from '../helpers/history/events.js';
import { type Access, describeAccess, type GrantedRule } from '../helpers/history/rights-events.js';
import type { SavedRun } from '../helpers/history/saved-run.js';
import { counted } from '../helpers/verdicts/requirement.js';

export interface RoleRights {
  role: string;
  /** `NAMESPACE/NAME`. A role with none ran with every right. */
  serviceAccount?: string;
  /** What the API server refused it, each with the rule that would allow it. */
  missing: { right: string; rule: string }[];
  /** What it was granted and used in no scenario of these runs, by the Role or ClusterRole that grants it. */
  unused: Record<string, string[]>;
}

const ruleFor = ({ group, resource, verb }: Access): string =>
  `{ apiGroups: ['${group}'], resources: [${resource}], verbs: [${verb}] }`;

function covers(rule: GrantedRule, single: Access, used: Access): boolean {
  const fits = (field: 'verb' | 'group' | 'resource'): boolean => ['*', used[field]].includes(single[field]);
  const anySubresource = single.resource === used.resource.replace(/^[^/]+\//, '*/');
  return (
    fits('verb') &&
    fits('group') &&
    (fits('resource') || anySubresource) &&
    (rule.namespace ?? used.namespace) === used.namespace &&
    (!rule.resourceNames?.length || rule.resourceNames.includes(used.name ?? ''))
  );
}

/** One entry for each resource, such as `delete, patch pods`. */
function unusedOf(rule: GrantedRule, used: Access[]): string[] {
  const { apiGroups, resources, verbs, namespace, resourceNames } = rule;
  return apiGroups.flatMap((group) =>
    resources.flatMap((resource) => {
      const idle = verbs.filter((verb) => !used.some((one) => covers(rule, { verb, group, resource }, one)));
      const name = resourceNames?.join(', ');
      return idle.length > 0 ? describeAccess({ verb: idle.join(', '), group, resource, namespace, name }) : [];
    }),
  );
}

function rightsOf(
  { actor, serviceAccount }: EventOf<'grant'>,
  rules: GrantedRule[],
  all: EventOf<'access'>[],
): RoleRights {
  const used = all.filter(({ denied }) => !denied);
  const unused = new Map<string, string[]>();
  for (const rule of rules)
    for (const right of unusedOf(rule, used)) unused.set(rule.source, [...(unused.get(rule.source) ?? []), right]);
  const missing = new Map(all.filter(({ denied }) => denied).map((one) => [describeAccess(one), ruleFor(one)]));
  return {
    role: actor,
    serviceAccount,
    missing: [...missing.keys()].sort().map((right) => ({ right, rule: missing.get(right) ?? '' })),
    unused: Object.fromEntries(unused),
  };
}

const distinct = <T>(items: T[], keyOf: (item: T) => unknown): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values(),
];

/** Undefined for runs that recorded nothing of this, as live ones and older ones. */
export function rightsIn(runs: readonly SavedRun[]): RoleRights[] | undefined {
  const histories = runs.flatMap(({ histories }) => [...histories.values()]);
  const grants = histories.flatMap((history) => history.of('grant').map((grant) => ({ grant, history })));
  const rights = distinct(grants, ({ grant }) => [grant.actor, grant.serviceAccount]).map(({ grant: first }) => {
    const own = grants.filter(
      ({ grant }) => grant.actor === first.actor && grant.serviceAccount === first.serviceAccount,
    );
    const rules = distinct(
      own.flatMap(({ grant }) => grant.rules),
      (rule) => rule,
    );
    const accesses = own.flatMap(({ history }) => history.of('access').filter(({ actor }) => actor === first.actor));
    return rightsOf(
      first,
      rules,
      distinct(accesses, (one) => [describeAccess(one), one.denied]),
    );
  });
  return rights.length > 0 ? rights.sort((a, b) => a.role.localeCompare(b.role)) : undefined;
}

/** Sentences for any report. A short one only counts the unused rights. They hold the cluster's text as it is. */
export function rightsLines(rights: RoleRights[] = [], { short = false } = {}): string[] {
  const unlimited = rights.filter(({ serviceAccount }) => !serviceAccount).map(({ role }) => role);
  const limited = rights.flatMap(({ role, serviceAccount, missing, unused }) => {
    if (!serviceAccount) return [];
    const count = Object.values(unused).flat().length;
    const summary =
      count > 0 ? [`The ${role} left rights on ${counted(count, 'resource')} unused, listed in report.json`] : [];
    const listed = Object.entries(unused).map(
      ([source, idle]) => `Of the ${source}, the ${role} never used: ${idle.join('; ')}`,
    );
    return [
      ...(short ? [] : [`The ${role} ran as the ServiceAccount ${serviceAccount}`]),
      ...missing.map(
        ({ right, rule }) => `The ${role} (${serviceAccount}) may not ${right}. The missing rule: ${rule}`,
      ),
      ...(short ? summary : listed),
    ];
  });
  const notice = `Ran with every right, for lack of a serviceAccount: ${unlimited.join(', ')}`;
  return [...limited, ...(unlimited.length > 0 ? [notice] : [])];
}

/** For the certificate: by role, its account or `every right`. */
export const accountsOf = (rights: RoleRights[] | undefined): Record<string, string> | undefined =>
  rights && Object.fromEntries(rights.map(({ role, serviceAccount }) => [role, serviceAccount ?? 'every right']));
