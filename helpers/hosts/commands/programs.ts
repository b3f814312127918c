import type { CannedAnswer, HostKind } from '../../harness/host-needs.js';
import { type Action, answer, change, operands, type Program, reboot } from './command.js';
import { journalctl, logger } from './journal.js';
import { rpmOstree } from './rpm-ostree.js';

const systemctl: Program = (args, { enabledUnits }) => {
  const [verb = '', ...units] = operands(args);
  if (verb === 'reboot') return reboot;
  if (verb === 'is-enabled') {
    const enabled = enabledUnits.get(units[0] ?? '');
    return answer(enabled ? 'enabled\n' : 'disabled\n', enabled ? 0 : 1);
  }
  if (verb === 'is-active') return answer('active\n');
  if (['daemon-reload', 'list-units', 'list-unit-files', 'show', 'status', 'cat'].includes(verb)) return answer();
  if (['enable', 'disable', 'preset', 'mask'].includes(verb)) {
    const doesMore = verb === 'mask' || args.includes('--now');
    const differing = units.filter((unit) => (enabledUnits.get(unit) ?? false) !== (verb === 'enable'));
    return differing.length === 0 && !doesMore
      ? answer()
      : change(() => differing.forEach((unit) => enabledUnits.set(unit, verb === 'enable')));
  }
  return ['start', 'stop', 'restart', 'try-restart', 'reload', 'unmask'].includes(verb) ? change() : undefined;
};

const common: Record<string, Program> = {
  systemctl,
  journalctl,
  logger,
  reboot: () => reboot,
  shutdown: (args) => (args.includes('-r') ? reboot : undefined),
  'systemd-run': (args) =>
    /\bsystemctl reboot\b/.test(args.at(-1) === 'reboot' ? args.slice(-2).join(' ') : (args.at(-1) ?? ''))
      ? reboot
      : undefined,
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
    (entry) => entry.program.split('/').at(-1) === program && new RegExp(entry.args ?? '').test(args.join(' ')),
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
