import { existsSync } from 'node:fs';
import { isAbsolute, normalize } from 'node:path';
import type { RoleLaunch } from '../helpers/harness/env.js';
import { hostRootOf, type Shipment } from '../helpers/harness/shipped/shipment.js';
import type { Role } from '../helpers/history/events.js';
import { keyOf } from '../helpers/kube/objects.js';
import { durationMs } from './duration.js';
import type { Layers } from './layers.js';
import { fill, fillDeep, hostVariables, placeholdersIn, placeholdersUnder } from './placeholders.js';
import type { RoleEntry } from './schema.js';
import { scriptFiles } from './script-files.js';
import { Shipping } from './shipped/shipped-role.js';
import { capabilitiesOf } from './shipped/workload.js';
import { asPath, type Variables } from './variables.js';

/** Command, env and files still hold their placeholders: they are filled once, when a process starts. */
export interface TargetRole extends Omit<RoleLaunch, 'playedBy' | 'secrets' | 'prepare'> {
  env: Record<string, string>;
  files: Record<string, string>;
}

const defaultTiming = { settle: '2s', progress: '10s' };

export const asText = (entries: object = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, String(value)]));

function resolveSandbox(
  layers: Layers,
  variables: Variables,
  role: Role,
  entry: RoleEntry,
  { image, workload }: Shipment,
): RoleLaunch['sandbox'] {
  const path = ['roles', role, 'sandbox'];
  const isContainer = Boolean(image ?? workload);
  const { sandbox = role === 'daemon' || isContainer } = entry;
  if (sandbox === false) {
    if (isContainer)
      throw layers.error(path, `a role from ${image ? 'an image' : 'a workload'} needs the sandbox. Set it to true.`);
    const honoursRoot = placeholdersUnder([entry.command, entry.args, entry.env], []).some(
      ([, name]) => name === 'hostRoot',
    );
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
  return {
    mounts: resolved,
    capabilities: [...new Set([...capabilities, ...(workload ? capabilitiesOf(workload) : [])])],
  };
}

/** A program of this machine that runs in the sandbox takes its own files along. */
function withScriptFiles(
  role: TargetRole,
  written: RoleEntry['command'] = [],
  values: Record<string, string>,
): TargetRole {
  if (!role.sandbox || role.image) return role;
  const words = role.command.slice(0, written.length).map((word) => fill(word, values));
  const { program, mounts } = scriptFiles(words, (position) =>
    position === 0 ? /[/$]/.test(String(written[0])) : !isAbsolute(String(written[position])),
  );
  const own = mounts.filter((mount) => !Object.keys(role.rootFiles).some((file) => `${file}/`.startsWith(`${mount}/`)));
  return {
    ...role,
    command: role.command.with(0, program),
    sandbox: { ...role.sandbox, mounts: [...new Set([...role.sandbox.mounts, ...own])] },
  };
}

const ownedBy = [
  { owner: 'daemon', field: 'host', variables: hostVariables },
  { owner: 'windows', field: 'windowsHost', variables: ['sshPort'] },
] as const;

function assertFitsRole(layers: Layers, role: Role, entry: RoleEntry, shipment: Shipment, sandboxed: boolean): void {
  const path = ['roles', role];
  const { command, args, env, files = {}, servingCertificate = '' } = entry;
  const leadsOut = (file: string, hasRoot: boolean): boolean =>
    isAbsolute(file) ? !hasRoot : normalize(file).startsWith('..');
  const misplaced = Object.keys(files).find((file) => leadsOut(file, sandboxed || role === 'daemon'));
  if (misplaced) throw layers.error([...path, 'files', misplaced], 'must be a relative path inside ${folder}.');
  if (leadsOut(servingCertificate, sandboxed))
    throw layers.error([...path, 'servingCertificate'], 'must be a relative path inside ${folder}, outside a sandbox.');
  const used = placeholdersUnder({ command, args, env, files }, path);
  const [rootUser] = used.find(([, name]) => name === 'hostRoot') ?? [];
  if (rootUser && role === 'daemon' && shipment.workload && !hostRootOf(shipment))
    throw layers.error(rootUser, `\${hostRoot} is unknown, since ${entry.workload} mounts no hostPath volume of /.`);
  for (const { owner, field, variables } of ownedBy.filter((own) => own.owner !== role)) {
    if (entry[field]) throw layers.error([...path, field], `belongs to another role. Move it to roles.${owner}.`);
    const [user, name] = used.find(([, one]) => variables.some((variable) => variable === one)) ?? [];
    if (user) throw layers.error(user, `\${${name}} is known only to the ${owner} role.`);
  }
}

/** The variables that name a role's program or image. */
export const programVariables = (entry: RoleEntry | null | undefined): string[] =>
  placeholdersIn(String(entry?.image ?? entry?.command?.[0]));

/** Undefined when the variable that names the role's program or image is not set. */
export function resolveRole(
  layers: Layers,
  variables: Variables,
  role: Role,
  entry: RoleEntry,
  shipping = new Shipping(layers, variables),
): TargetRole | undefined {
  const path = ['roles', role];
  if (programVariables(entry).some((name) => variables.isUnset(name))) return undefined;
  const shipment = shipping.resolve(role, entry);
  const sandbox = resolveSandbox(layers, variables, role, entry, shipment);
  assertFitsRole(layers, role, entry, shipment, sandbox !== undefined);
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
  const resolved = {
    ...shipment,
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
  return withScriptFiles(resolved, entry.command, variables.values);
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

const handOvers: Partial<Record<Role, string>> = {
  controller: 'drain/hands-over',
  operator: 'proxy/hands-over',
  windows: 'windows/hands-over',
};

export function handOverSkips(played: (readonly [Role, TargetRole])[]): Record<string, string> {
  const single = played.flatMap(([role, { replicas = 1 }]) => (replicas < 2 && handOvers[role]) || []);
  return Object.fromEntries(single.map((id) => [id, 'the role has one replica']));
}
