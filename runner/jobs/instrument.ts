// A harness with what lets people follow its scenario.
import { Commentary, type StreamLine } from '../../helpers/harness/commentary.js';
import type { RoleLaunch, RoleSet, ScenarioEnv } from '../../helpers/harness/env.js';
import { Harness } from '../../helpers/harness/harness.js';
import { type ManualHooks, manualRuntime } from '../../helpers/harness/manual-role.js';
import type { Header, Role } from '../../helpers/history/events.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import type { Debugging } from './job.js';

export interface SessionHooks {
  onStream: (lines: StreamLine[]) => void;
  manual: ManualHooks;
}

export type Session = Debugging & SessionHooks;

function leftToUser(roles: RoleSet, { tokens, manual }: Session, harness: () => Harness): RoleSet {
  const launches = (Object.entries(roles) as [Role, RoleLaunch][]).map(([role, launch]): [Role, RoleLaunch] => {
    const token = tokens[role];
    const runtime: RoleLaunch['runtime'] = () => manualRuntime(harness(), role, manual);
    return [role, token ? { ...launch, token, runtime, sandbox: undefined, replicas: undefined } : launch];
  });
  return Object.fromEntries(launches);
}

export async function harnessFor(
  env: ScenarioEnv,
  header: Header,
  announce: (goal: string) => void,
  session?: Session,
): Promise<{ harness: Harness; commentary?: Commentary }> {
  const lengths = new Map<string, number>();
  const onLog = (name: string, line: string): void => {
    const length = (lengths.get(name) ?? 0) + 1;
    lengths.set(name, length);
    (harness.history.logged ??= {})[`${name}.log`] = length;
    commentary?.log(name, line);
  };
  const roles = session ? leftToUser(env.roles, session, () => harness) : env.roles;
  const harness: Harness = new Harness(
    { ...env, roles, onLog },
    await connect(env.cluster.kubeconfig),
    header,
    announce,
  );
  harness.waits.hasDeadlines = !session?.noDeadlines;
  const commentary = session?.stream ? new Commentary(harness.history, session.onStream) : undefined;
  return { harness, commentary };
}
