import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LaunchContext, RoleLaunch, RoleSet } from '../helpers/harness/env.js';
import type { Role } from '../helpers/history/events.js';
import { freePorts } from '../helpers/system/ports.js';
import type { Launch } from '../helpers/system/process-group.js';
import { fill, fillDeep, placeholdersUnder } from './placeholders.js';
import type { TargetRole } from './role.js';
import type { Target } from './target.js';

async function portsFor({ command, env, files }: TargetRole): Promise<Record<string, string>> {
  const used = placeholdersUnder([command, env, files], []).map(([, name]) => name);
  const names = [...new Set(used.filter((name) => /^port(\.|$)/.test(name)))];
  const ports = await freePorts(names.length);
  return Object.fromEntries(names.map((name, index) => [name, String(ports[index])]));
}

function commandLine({ command: [program = '', ...args] }: TargetRole, values: Record<string, string>): string[] {
  return [program, ...args.map((word) => fill(word, values))];
}

async function prepare(
  target: Target,
  role: TargetRole,
  { folder, kubeconfig, variables }: LaunchContext,
): Promise<Launch> {
  const values = {
    ...target.values,
    ...(await portsFor(role)),
    ...variables,
    folder,
    kubeconfig: join(folder, 'kubeconfig'),
  };
  for (const [path, text] of Object.entries({ ...fillDeep(role.files, values), kubeconfig })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const env = {
    ...(!role.image && !role.workload && { PATH: process.env.PATH ?? '', HOME: folder }),
    // A pod has only its in-cluster configuration.
    ...(!role.workload && { KUBECONFIG: values.kubeconfig }),
    ...fillDeep(role.env, values),
  };
  return { command: commandLine(role, values), env, cwd: folder };
}

function launchOf(target: Target, name: Role, playedBy: RoleLaunch['playedBy']): RoleLaunch | undefined {
  const role = target.roles[name];
  if (!role) return undefined;
  const command = commandLine(role, target.values);
  return {
    ...role,
    playedBy,
    command,
    secrets: target.secrets,
    prepare: (context) => prepare(target, role, context),
  };
}

/** Who runs while a role is judged. A daemon or an operator needs a controller, and the stand-in lends one. */
export function rolesFor(judged: Role, target: Target, standIn: Target): RoleSet {
  const roles: RoleSet = { [judged]: launchOf(target, judged, 'target') };
  if (judged === 'daemon' || judged === 'operator') {
    roles.controller = launchOf(target, 'controller', 'target') ?? launchOf(standIn, 'controller', 'reference');
  }
  return roles;
}
