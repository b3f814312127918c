import { existsSync } from 'node:fs';
import { isAbsolute, normalize } from 'node:path';
import type { RoleLaunch } from '../helpers/harness/env.js';
import type { Role } from '../helpers/history/events.js';
import { keyOf } from '../helpers/kube/objects.js';
import { durationMs } from './duration.js';
import type { Layers } from './layers.js';
import { fill, fillDeep, hostVariables, placeholdersIn, placeholdersUnder } from './placeholders.js';
import type { RoleEntry } from './schema.js';
import { asPath, type Variables } from './variables.js';

/** Command, env and files still hold their placeholders: they are filled once, when a process starts. */
export interface TargetRole extends Omit<RoleLaunch, 'playedBy' | 'secrets' | 'prepare'> {
  env: Record<string, string>;
  files: Record<string, string>;
}

const defaultTiming = { settle: '2s', progress: '10s' };

export const asText = (entries: object = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, String(value)]));

function resolveSandbox(layers: Layers, variables: Variables, role: Role, entry: RoleEntry): RoleLaunch['sandbox'] {
  const path = ['roles', role, 'sandbox'];
  const { sandbox = role === 'daemon' } = entry;
  if (sandbox === false) {
    const honoursRoot = placeholdersUnder([entry.command, entry.env], []).some(([, name]) => name === 'hostRoot');
    if (role !== 'daemon' || honoursRoot) return undefined;
    throw layers.error(
      path,
      'a daemon may run outside the sandbox only if it keeps to ${hostRoot}. Pass that in its command or env, or remove this line.',
    );
  }
  const { mounts = [], capabilities = [] } = sandbox === true ? {} : sandbox;
  variables.require(mounts, [...path, 'mounts']);
  const resolved = mounts.map((mount) =>
    asPath(fill(mount, variables.values), layers.folderOf([...path, 'mounts']), true),
  );
  const missing = resolved.find((mount) => !isAbsolute(mount) || !existsSync(mount));
  if (missing !== undefined) throw layers.error([...path, 'mounts'], `${missing} does not exist. Correct the path.`);
  return { mounts: resolved, capabilities };
}

const ownedBy = [
  { owner: 'daemon', field: 'host', variables: hostVariables },
  { owner: 'windows', field: 'windowsHost', variables: ['sshPort'] },
] as const;

function assertFitsRole(layers: Layers, role: Role, entry: RoleEntry, hasRoot: boolean): void {
  const path = ['roles', role];
  const { command, env, files = {} } = entry;
  const misplaced = Object.keys(files).find((file) => (isAbsolute(file) ? !hasRoot : normalize(file).startsWith('..')));
  if (misplaced) throw layers.error([...path, 'files', misplaced], 'must be a relative path inside ${folder}.');
  for (const { owner, field, variables } of ownedBy.filter((own) => own.owner !== role)) {
    if (entry[field]) throw layers.error([...path, field], `belongs to another role. Move it to roles.${owner}.`);
    const [user, name] =
      placeholdersUnder({ command, env, files }, path).find(([, used]) =>
        variables.some((variable) => variable === used),
      ) ?? [];
    if (user) throw layers.error(user, `\${${name}} is known only to the ${owner} role.`);
  }
}

/** Undefined when the variable that names the role's program is not set. */
export function resolveRole(
  layers: Layers,
  variables: Variables,
  role: Role,
  entry: RoleEntry,
): TargetRole | undefined {
  const path = ['roles', role];
  if (!entry.command) throw layers.error([...path, 'command'], 'is missing. Add it.');
  if (placeholdersIn(String(entry.command[0])).some((name) => variables.isUnset(name))) return undefined;
  const command = variables.command(entry.command, [...path, 'command'], true);
  const sandbox = resolveSandbox(layers, variables, role, entry);
  assertFitsRole(layers, role, entry, role === 'daemon' || sandbox !== undefined);
  const files = Object.entries(entry.files ?? {});
  const [rootFiles, folderFiles] = [true, false].map((absolute) =>
    Object.fromEntries(files.filter(([file]) => isAbsolute(file) === absolute)),
  );
  const { version = 'nlc', commands: answers = [] } = entry.windowsHost ?? {};
  variables.require({ env: entry.env, files: folderFiles }, path, true);
  variables.require({ objects: entry.objects, files: rootFiles, windowsHost: { version } }, path);
  variables.require(layers.content.objects, ['objects']);
  const { settle, progress, recovery = progress } = { ...defaultTiming, ...layers.content.timing, ...entry.timing };
  const { kinds = ['rhcos', 'rhel'], commands = [], ownState = [], units } = entry.host ?? {};
  return {
    command,
    env: asText(entry.env),
    files: folderFiles ?? {},
    rootFiles: fillDeep(rootFiles ?? {}, variables.values),
    sandbox,
    host: { kinds, commands, ownState, ...(units && { units }) },
    windows: { version: fill(String(version), variables.values), commands: answers },
    timing: { settleMs: durationMs(settle), progressMs: durationMs(progress) },
    recoveryMs: durationMs(recovery),
    setsProgress: entry.timing?.progress !== undefined,
    objects: fillDeep([...(layers.content.objects ?? []), ...(entry.objects ?? [])], variables.values),
    locks: (entry.locks ?? []).map(({ apiVersion, kind, ...metadata }) => ({
      apiVersion,
      kind,
      key: keyOf({ metadata }),
    })),
    reportedVersion: entry.reportedVersion,
  };
}

export function declaredSkips({ drainsItself, kinds }: RoleEntry['host'] = {}): Record<string, string> {
  const [only] = new Set(kinds).size === 1 ? (kinds ?? []) : [];
  const needBoth = only ? ['scale/mixed-os-converges', 'config/updates-any-host'] : [];
  // These make rpm-ostree fail.
  const needCoreOs =
    only === 'rhel' ? ['config/failure-shows', 'config/failure-rolls-back', 'config/revert-recovers'] : [];
  return {
    ...(drainsItself && { 'drain/host-waits': 'the target declares that its daemon drains by itself' }),
    ...Object.fromEntries(
      [...needBoth, ...needCoreOs].map((id) => [id, `the target declares that its daemon runs on ${only} only`]),
    ),
  };
}
