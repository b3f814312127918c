// A role that the user starts, as under a debugger.
import type { Role } from '../history/events.js';
import { untilAborted } from '../system/abort.js';
import type { Exit, Launch } from '../system/process-group.js';
import type { Harness } from './harness.js';
import type { RoleRuntime } from './role-runtime.js';

/** Whoever stands between the user's process and the scenarios, which come and go. */
export interface ManualHooks {
  /** The role is to run now. `launch` is how nlc would have started it, and `port` is where it reaches the API. */
  start(role: Role, port: number, launch: Pick<Launch, 'command' | 'env'>): void;
  /** The scenario kills the role. Resolves once the user has done so. */
  kill(role: Role): Promise<void>;
}

export function manualRuntime(harness: Harness, role: Role, hooks: ManualHooks): RoleRuntime {
  const { waits, apiProxy, stopped, secrets } = harness;
  return {
    prepare: (launch) => launch,
    start({ command, env }) {
      const scrubbed = Object.entries(env).map(([name, value]): [string, string] => [name, secrets.scrub(value)]);
      hooks.start(role, apiProxy.port, {
        command: command.map((word) => secrets.scrub(word)),
        env: Object.fromEntries(scrubbed),
      });
      // Until it speaks, the time is not its own.
      apiProxy.heardFrom.delete(role);
      const heard = waits.until(`you to start the ${role}`, () => apiProxy.heardFrom.has(role) || 'no request yet');
      harness.inBackground(waits.clock.without(() => heard));

      let end: (exit: Promise<Exit>) => void;
      const exited = new Promise<Exit>((resolve) => (end = resolve));
      let killing: Promise<Exit> | undefined;
      const askToKill = async (): Promise<Exit> => {
        // At the end of a scenario the process goes on, for the next one.
        if (!stopped.aborted) await waits.clock.without(() => Promise.race([hooks.kill(role), untilAborted(stopped)]));
        return { code: null, signal: 'SIGKILL' };
      };
      const kill = (): Promise<Exit> => {
        end((killing ??= askToKill()));
        return exited;
      };
      return { exited, lastLines: '', signalMain: () => void kill(), kill };
    },
  };
}
