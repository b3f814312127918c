import { readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { expect } from 'chai';
import { programsOf } from '../../helpers/hosts/commands/programs.js';
import { unitList } from '../../helpers/hosts/dbus.js';
import { provision } from '../../helpers/hosts/provision.js';
import { RootFolder } from '../../helpers/sandbox/root-folder.js';
import { configObject } from '../../helpers/world/baseline.js';
import { kernelArgument, osImage, specOf, unit } from '../../suites/config/parts.js';
import { newFolder } from '../support/nlc.js';

describe("a fake host's commands", () => {
  let root, state;

  function boot(kind = 'rhcos') {
    root = new RootFolder(newFolder(), false);
    const spec = specOf(unit('a.service', 'a', false), kernelArgument('x=1'), kernelArgument('x=2'), osImage('os'));
    state = provision(root, configObject('rendered', 'worker', { ...spec, osImageURL: 'os-1' }), {
      kind,
      units: ['agent.service'],
    });
  }
  beforeEach(() => boot());

  /** `effect exit-code output` */
  async function run(line) {
    const [program, ...args] = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    const action = programsOf(state.kind).get(program)(args, state);
    let output = '';
    const print = (text) => (output += text);
    const code = (await action?.perform({ program, print, printError: print })) ?? 0;
    return `${action?.effect ?? 'unknown'} ${code} ${output}`.trim();
  }

  const answers = (title, rows) =>
    it(title, async () => {
      for (const [line, answer] of rows) expect(await run(line), line).to.equal(answer);
    });

  answers('edit kernel arguments as rpm-ostree does', [
    ['rpm-ostree kargs --delete=y', "read 1 error: No key 'y' found"],
    ['rpm-ostree kargs --delete=x=3', "read 1 error: No karg 'x=3' found"],
    ['rpm-ostree kargs --delete=x', "read 1 error: Multiple values for key 'x' found"],
    ['rpm-ostree kargs --delete-if-present=y --append-if-missing=rw --unchanged-exit-77', 'read 77 No changes.'],
    ['rpm-ostree kargs --reboot', 'read 1 error: Cannot reboot when kernel arguments not changed'],
    ['rpm-ostree kargs --append=x=1 --delete x=1 --delete=root', 'change 0'],
    ['rpm-ostree kargs --replace=x=2=3 --reboot', 'reboot 0'],
    ['rpm-ostree kargs', 'read 0 rw x=3 x=1'],
    ['rpm-ostree kargs --import-proc-cmdline', 'read 0 root=/dev/fake rw x=1 x=2'],
  ]);

  answers('stage an image once', [
    [
      'rpm-ostree rebase ostree-unverified-registry:os-1',
      'read 1 error: Old and new refs are equal: ostree-unverified-registry:os-1',
    ],
    ['rpm-ostree rebase --download-only ostree-unverified-registry:os-2', 'read 0'],
    ['rpm-ostree rebase --reboot ostree-unverified-registry:os-2', 'reboot 0'],
    [
      'rpm-ostree rebase ostree-unverified-registry:os-2',
      'read 1 error: Old and new refs are equal: ostree-unverified-registry:os-2',
    ],
    ['rpm-ostree status --pending-exit-77', 'read 77 State: idle\nDeployments:\n  os-2\n* os-1'],
    ['rpm-ostree cleanup', 'read 1 error: At least one cleanup option must be specified'],
    ['rpm-ostree cleanup -pr', 'change 0'],
    ['rpm-ostree status --pending-exit-77', 'read 0 State: idle\nDeployments:\n* os-1'],
  ]);

  answers('refuse what systemd refuses', [
    ['systemctl enable a none', 'read 1 Failed to enable unit: Unit file none.service does not exist.'],
    ['systemctl is-enabled a', 'read 1 disabled'],
    ['systemctl restart none', 'read 5 Failed to restart none.service: Unit none.service not found.'],
    ['systemctl restart agent', 'change 0'],
    ['systemctl enable', 'read 1 Too few arguments.'],
    ['systemctl mask a', 'read 1 Failed to mask unit: File /etc/systemd/system/a.service already exists.'],
    ['systemctl mask kdump', 'change 0'],
    ['systemctl enable kdump', 'read 1 Failed to enable unit: Unit file /etc/systemd/system/kdump.service is masked.'],
    ['systemctl unmask kdump', 'change 0'],
    ['systemctl disable sshd', 'change 0'],
    ['systemctl preset sshd', 'change 0'],
    ['systemctl is-enabled sshd', 'read 0 enabled'],
  ]);

  answers('know a reboot in its many forms', [
    ['systemctl reboot --message=why', 'reboot 0'],
    ['systemctl start reboot.target', 'reboot 0'],
    ['systemd-run --unit=r systemctl reboot --message=why', 'reboot 0'],
    [
      "systemd-run --unit r -p Requires=ostree-finalize-staged.service /bin/sh -c 'sleep 1; systemctl reboot'",
      'reboot 0',
    ],
    ["systemd-run sh -c 'echo systemctl reboot'", 'unknown 0'],
    ['systemctl enabel kdump.service', 'read 1 Unknown command verb enabel.'],
    ['systemctl preset-all', 'unknown 0'],
    ['rpm-ostree karg --append=a', "read 1 error: Unknown command 'karg'"],
    ['rpm-ostree install vim', 'unknown 0'],
  ]);

  it('start no unit that requires one which the host lacks', async () => {
    boot('rhel');
    expect(await run('systemd-run -p Requires=ostree-finalize-staged.service systemctl reboot')).to.equal(
      'read 1 Failed to start transient service unit: Unit ostree-finalize-staged.service not found.',
    );
  });

  it('drop no flag in silence', async () => {
    for (const line of [
      'rpm-ostree rebase --lock-finalization ostree-unverified-registry:os-2',
      'rpm-ostree cleanup -r --new',
      'systemctl enable --runtime a',
      'systemctl reboot --now',
      'systemd-run --new systemctl reboot',
      'journalctl --vacuum-size=1',
      'logger --new text',
      'reboot --halt',
    ])
      expect(await run(line), line).to.match(/^unknown 1 \S+ of the fake host: Unknown option '--/);
    expect(state.staged).to.equal(undefined);
  });

  it('enable a unit by a link, and take a link for enabling', async () => {
    const link = root.outside('/etc/systemd/system/multi-user.target.wants/a.service');
    await run('systemctl enable a');
    expect(readlinkSync(link)).to.equal('/etc/systemd/system/a.service');
    await run('systemctl disable a');
    expect(await run('systemctl is-enabled a')).to.equal('read 1 disabled');
    symlinkSync('../a.service', link);
    expect(await run('systemctl is-enabled a')).to.equal('read 0 enabled');
  });

  it('write through no link', async () => {
    const outside = newFolder();
    root.write('/etc/systemd/system/b.service', '[Install]\nWantedBy=other.target\n');
    symlinkSync(outside, root.outside('/etc/systemd/system/other.target.wants'));
    expect(await run('systemctl enable b')).to.equal('change 0');
    expect(readdirSync(outside)).to.deep.equal([]);
  });

  it('list a disabled unit among the files, and not among the loaded units', () => {
    const firsts = (member) => unitList(member, state.units).rows.map(([first]) => first);
    expect(firsts('ListUnitFiles')).to.include('/usr/lib/systemd/system/kdump.service');
    expect(firsts('ListUnits')).to.include('sshd.service').and.not.include('kdump.service');
  });
});
