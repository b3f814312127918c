import type { CannedAnswer, HostKind } from '../../harness/host-needs.js';
import { matchPattern } from '../../system/pattern.js';
import { type Action, answer, change, type Program, reboot } from './command.js';
import { withFlags } from './flags.js';
import { journalctl, logger } from './journal.js';
import { rpmOstree } from './rpm-ostree.js';
import { systemctl } from './systemctl.js';
import { systemdRun } from './systemd-run.js';

const common: Record<string, Program> = {
  systemctl,
  journalctl,
  logger,
  reboot: (args) => withFlags(args, 'force|f no-wall reboot', () => reboot),
  shutdown: (args) => withFlags(args, 'reboot|r no-wall', (flags) => (flags.has('reboot') ? reboot : undefined)),
  rpm: ([query, path]) => (query === '-qf' ? answer(`file ${path} is not owned by any package\n`, 1) : undefined),
  podman: ([verb]) => (verb === 'images' ? answer('[]\n') : undefined),
  mokutil: ([flag]) => (flag === '--sb-state' ? answer('SecureBoot disabled\n') : undefined),
  getent: ([database, user]) => (database === 'shadow' ? answer(`${user}:*:1::::::\n`) : undefined),
  // Every account's password is locked already.
  usermod: ([flag, hash]) => (flag === '-p' && hash === '*' ? answer() : change()),
  runuser: (args) =>
    args.includes('--')
      ? { effect: 'read', perform: (call) => call.exec(args.slice(args.indexOf('--') + 1)) }
      : undefined,
};

// Present so that their use is seen. What they would do to a host is not known, unless a target file says.
const unknown =
  'bootc chcon chown chroot crictl dnf grubby kexec modprobe mount nmcli oc ostree passwd restorecon semanage setenforce skopeo sudo sysctl umount update-ca-trust useradd userdel yum';

export function programsOf(kind: HostKind): Map<string, Program> {
  const programs = new Map<string, Program>([
    ...unknown.split(' ').map((name): [string, Program] => [name, () => undefined]),
    ...Object.entries(common),
  ]);
  programs.set('systemd-run', systemdRun(programs));
  return kind === 'rhcos' ? programs.set('rpm-ostree', rpmOstree) : programs;
}

/** `given` holds the answers that this host has given before. */
export function cannedAction(
  answers: CannedAnswer[],
  program: string,
  args: string[],
  given = new Set<CannedAnswer>(),
): Action | undefined {
  const canned = answers.find(
    (entry) => entry.program.split('/').at(-1) === program && matchPattern(entry.args ?? '', args.join(' ')),
  );
  return (
    canned && {
      effect: canned.once && given.has(canned) ? 'read' : canned.effect,
      perform(call) {
        given.add(canned);
        call.print(canned.stdout ?? '');
        call.printError(canned.stderr ?? '');
        return canned.exitCode;
      },
    }
  );
}
