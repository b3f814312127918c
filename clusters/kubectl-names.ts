// What `kubectl get` knows of OpenShift's kinds on a real cluster: their short names, and their columns.

const shortNames: Record<string, string[]> = {
  MachineConfigPool: ['mcp'],
  MachineConfig: ['mc'],
  ClusterOperator: ['co'],
};

const condition = (type: string): string => `.status.conditions[?(@.type=="${type}")].status`;

const columns = (type: string, paths: Record<string, string>): object[] =>
  Object.entries(paths).map(([name, jsonPath]) => ({ name, type, jsonPath }));

const conditions = (...types: string[]): object[] =>
  columns('string', Object.fromEntries(types.map((type) => [type, condition(type)])));

const ownColumns: Record<string, object[]> = {
  MachineConfigPool: [
    ...columns('string', { Config: '.status.configuration.name' }),
    ...conditions('Updated', 'Updating', 'Degraded'),
    ...columns('integer', {
      MachineCount: '.status.machineCount',
      ReadyMachineCount: '.status.readyMachineCount',
      UpdatedMachineCount: '.status.updatedMachineCount',
      DegradedMachineCount: '.status.degradedMachineCount',
    }),
  ],
  Machine: columns('string', { Phase: '.status.phase', Node: '.status.nodeRef.name' }),
  MachineSet: columns('integer', {
    Desired: '.spec.replicas',
    Current: '.status.replicas',
    Ready: '.status.readyReplicas',
  }),
  ClusterOperator: conditions('Available', 'Progressing', 'Degraded'),
  ClusterVersion: [...columns('string', { Version: '.status.desired.version' }), ...conditions('Available')],
};

const ofOpenShift = <T>(table: Record<string, T>, group: string, kind: string): T | undefined =>
  group.endsWith('.openshift.io') ? table[kind] : undefined;

export const shortNamesOf = (group: string, kind: string): string[] | undefined => ofOpenShift(shortNames, group, kind);

export function columnsOf(group: string, kind: string): object[] | undefined {
  const own = ofOpenShift(ownColumns, group, kind);
  return own && [...own, ...columns('date', { Age: '.metadata.creationTimestamp' })];
}
