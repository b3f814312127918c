// The session's side of the roles that the user starts.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ManualHooks } from '../../helpers/harness/manual-role.js';
import type { Role } from '../../helpers/history/events.js';
import { kubeconfigFor } from '../../helpers/kube/kubeconfig.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import type { Target } from '../../targets/target.js';
import type { Catalogue } from '../catalogue.js';
import { FrontDoor } from './front-door.js';

export interface ManualListener {
  /** The user is to start the role, unless it runs already. `command` is the target file's, after its variables as `NAME=VALUE`. */
  startYourself?(role: Role, kubeconfigPath: string, command: string[]): void;
  /** The scenario kills the role here. Resolves once the user has, or at the signal. */
  killYourself(role: Role, signal: AbortSignal): Promise<void>;
}

/** The target, less what it cannot show with these roles left to the user. */
export function withManual(roles: Role[], target: Target, { requirements }: Catalogue): Target {
  const absent = roles.find((role) => !target.roles[role]);
  if (absent) throw new SetupError(`--manual ${absent}: the target has no such role. Add it to the target file.`);
  const skips = requirements
    .filter(({ id, role }) => roles.includes(role) && id.endsWith('/hands-over'))
    .map(({ id, role }): [string, string] => [id, `it needs two replicas, and you start the ${role} yourself`]);
  return { ...target, skips: { ...target.skips, ...Object.fromEntries(skips) } };
}

/** As a session that was killed leaves it. Any other file is the user's. */
const isLeftOver = (text: string): boolean => text.includes('"name":"nlc"') && text.includes('"https://127.0.0.1:');

export class ManualRoles implements ManualHooks {
  private readonly doors: Map<Role, FrontDoor>;
  private readonly written: string[] = [];
  private scenario = new AbortController();

  constructor(
    roles: Role[],
    private readonly folder: string,
    private readonly listener: ManualListener,
  ) {
    // A real daemon rewrites and reboots the machine that it runs on.
    if (roles.includes('daemon'))
      throw new SetupError(
        '--manual daemon: a daemon runs once on each fake host, and would change your own machine outside it. Give --no-deadlines, and attach your debugger to the process that nlc starts.',
      );
    this.doors = new Map(roles.map((role) => [role, new FrontDoor()]));
  }

  get tokens(): Partial<Record<Role, string>> {
    return Object.fromEntries([...this.doors].map(([role, { token }]) => [role, token]));
  }

  /** Writes the kubeconfigs. */
  async open(ca: string): Promise<void> {
    for (const [role, door] of this.doors) {
      const path = this.kubeconfigPath(role);
      if (existsSync(path) && !isLeftOver(readFileSync(path, 'utf8')))
        throw new SetupError(`${path} is in the way, and nlc did not write it. Name another folder with --out.`);
      mkdirSync(this.folder, { recursive: true });
      rmSync(path, { force: true });
      writeFileSync(path, kubeconfigFor({ server: await door.open(), ca, token: door.token }), { mode: 0o600 });
      this.written.push(path);
    }
  }

  start(...[role, port, { command, env }]: Parameters<ManualHooks['start']>): void {
    this.doors.get(role)?.leadTo(port);
    const path = this.kubeconfigPath(role);
    // The user's own PATH and HOME serve their debugger better.
    const variables = Object.entries(env).filter(([name]) => name !== 'PATH' && name !== 'HOME');
    const words = [...variables.map(([name, value]) => `${name}=${value}`), ...command];
    this.listener.startYourself?.(
      role,
      path,
      words.map((word) => word.replaceAll(env.KUBECONFIG ?? path, () => path)),
    );
  }

  kill(role: Role): Promise<void> {
    this.doors.get(role)?.leadTo(undefined);
    return this.listener.killYourself(role, this.scenario.signal);
  }

  /** A scenario is over, and so is its proxy. */
  pause(): void {
    this.scenario.abort();
    this.scenario = new AbortController();
    for (const door of this.doors.values()) door.leadTo(undefined);
  }

  close(): void {
    for (const door of this.doors.values()) door.close();
    for (const path of this.written) rmSync(path, { force: true });
  }

  private kubeconfigPath(role: Role): string {
    return resolve(this.folder, `${role}.kubeconfig`);
  }
}
