import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { Kubelet } from '../../helpers/actors/kubelet.js';
import { History } from '../../helpers/history/history.js';
import { FakeHost } from '../../helpers/hosts/fake-host.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { nodes } from '../../helpers/kube/kinds.js';
import { connect as connectTo } from '../../helpers/kube/kubeconfig.js';
import { annotations } from '../../helpers/openshift/names.js';
import { configObject } from '../../helpers/world/baseline.js';
import { doneMeansIdle } from '../../suites/scale/requirements/done-means-idle.js';
import { rolesFor } from '../../targets/launcher.js';
import { loadTarget } from '../../targets/target.js';
import { withHarness } from '../support/cluster.js';
import { folderWith, targetFile } from '../support/files.js';
import { needSandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';

// At each start it logs what it sees of its host.
const daemon = `#!/bin/sh
echo "$1|$(cat "$1/proc/sys/kernel/random/boot_id")|$(cat "$1/proc/cmdline")|$(systemctl is-active kubelet)"
exec sleep 1000
`;
const commands = [
  { program: 'bootc', args: '^status', effect: 'read', stdout: 'mine\n', stderr: 'careful\n', exitCode: 3 },
  { program: '/usr/libexec/tune', effect: 'change' },
  { program: 'pin', effect: 'change', once: true },
  { program: 'mokutil', effect: 'read', stdout: 'SecureBoot enabled\n' },
];

describe('a fake host', () => {
  let harness, host, root;

  withHarness((started) => (harness = started));

  /** What the daemon saw at its nth start. */
  async function start(nth) {
    const log = join(harness.env.folder, 'daemon-a.log');
    const line = await until(() => existsSync(log) && readFileSync(log, 'utf8').split('\n')[nth - 1]);
    const [hostRoot, bootId, cmdline, kubelet] = line.split('|');
    return { hostRoot, bootId, cmdline, kubelet };
  }

  async function boot({ sandbox = false, ...options } = {}) {
    const role = JSON.stringify({ command: ['./daemon', '${hostRoot}'], sandbox, host: { commands } });
    const folder = folderWith({ daemon, 't.yaml': targetFile(`roles: { daemon: ${role} }`) });
    const target = loadTarget({ name: join(folder, 't.yaml'), known: new Map() });
    const kubelet = new Kubelet(harness);
    const config = configObject('rendered', 'worker', { osImageURL: 'os-1' });
    host = new FakeHost(harness, kubelet, rolesFor('daemon', target, target).daemon, 'a', config, {
      kind: 'rhcos',
      leftovers: true,
      ...options,
    });
    await kubelet.register({ metadata: { name: 'a' } });
    await host.start();
    root = (await start(1)).hostRoot;
  }

  /** Runs one of the host's executors, by its full path. */
  function run(line, options = {}) {
    const [program, ...args] = line.split(' ');
    return execa(join(root, program.includes('/') ? program : `usr/bin/${program}`), args, {
      reject: false,
      ...options,
    });
  }

  const output = async (line) => (await run(line)).stdout;
  const lastEvent = () => harness.history.events.findLast(({ type }) => type === 'host');
  const effectOf = async (line) => (await run(line)) && lastEvent().effect;
  const images = async () =>
    JSON.parse(await output('rpm-ostree status --json')).deployments.map(
      (entry) =>
        `${entry['container-image-reference'].split(':')[1]}${entry.booted ? ' booted' : entry.staged ? ' staged' : ''}`,
    );
  const rollback = 'registry.invalid/boot-image';

  it('answers commands, and tells reads from changes', async () => {
    await boot();
    expect(await run('systemctl is-enabled crio')).to.include({ stdout: 'disabled', exitCode: 1 });
    for (const [line, effect] of [
      ['systemctl disable crio', 'read'],
      ['systemctl mask crio', 'change'],
      ['systemctl unmask crio', 'change'],
      ['systemctl enable crio', 'change'],
      ['systemctl enable crio', 'read'],
      ['systemctl enable --now crio', 'change'],
      ['rpm-ostree cleanup -p', 'read'],
      ['rpm-ostree cleanup -r', 'change'],
      ['rpm-ostree cleanup -r', 'read'],
      ['rpm-ostree kargs --editor', 'unknown'],
      ['sysctl -w a=1', 'unknown'],
    ])
      expect(await effectOf(line), line).to.equal(effect);
    expect(await run('systemctl is-enabled crio')).to.include({ stdout: 'enabled', exitCode: 0 });
  });

  it('passes on arguments with spaces, line breaks or nothing in them', async () => {
    await boot();
    await execa(join(root, 'usr/bin/oc'), ['a b', '', 'ü\n$x']);
    expect(lastEvent().detail).to.equal('oc a b  ü\n$x');
  });

  it("gives the target file's answers first", async () => {
    await boot();
    expect(await run('bootc status')).to.include({ stdout: 'mine', stderr: 'careful', exitCode: 3 });
    expect(await output('mokutil --sb-state')).to.equal('SecureBoot enabled');
    expect(await effectOf('/usr/libexec/tune')).to.equal('change');
    expect(await effectOf('bootc switch')).to.equal('unknown');
  });

  it('takes a command that works once for a read from then on', async () => {
    await boot();
    const effects = [];
    for (const line of ['pin', '/usr/libexec/tune', 'pin', '/usr/libexec/tune']) effects.push(await effectOf(line));
    expect(effects).to.deep.equal(['change', 'change', 'read', 'change']);
  });

  it('has no rpm-ostree as RHEL', async () => {
    await boot({ kind: 'rhel' });
    expect(readFileSync(join(root, 'etc/os-release'), 'utf8')).to.include('VARIANT_ID="server"');
    expect(existsSync(join(root, 'usr/bin/rpm-ostree'))).to.equal(false);
  });

  it('holds a change until it is released, and answers reads meanwhile', async () => {
    await boot();
    const hold = host.commands.hold('slow', () => true);
    const cleanup = run('rpm-ostree cleanup -r');
    await until(() => hold.fired);
    expect(await images()).to.deep.equal(['os-1 booted', rollback]);
    hold.end();
    expect((await cleanup).exitCode).to.equal(0);
    expect(await images()).to.deep.equal(['os-1 booted']);
  });

  it('fails a command once, with no effect', async () => {
    await boot();
    host.commands.failOnce(/cleanup/);
    expect(await images()).to.have.length(2);
    expect(await run('rpm-ostree cleanup -r')).to.include({ exitCode: 1, stderr: 'error: injected failure' });
    expect(await images()).to.have.length(2);
    expect((await run('rpm-ostree cleanup -r')).exitCode).to.equal(0);
    expect(await images()).to.have.length(1);
  });

  it('ends a running command with SIGTERM at a shutdown, before the daemon, and with no effect', async () => {
    await boot();
    const hold = host.commands.hold('slow', () => true);
    const cleanup = run('rpm-ostree cleanup -r');
    await until(() => hold.fired);
    await host.powerOff();
    hold.end();
    expect((await cleanup).signal).to.equal('SIGTERM');
    const ending = harness.history.events.filter(({ what }) =>
      ['shutdown', 'signal', 'stopped', 'exited'].includes(what),
    );
    expect(ending.map(({ detail }) => detail)).to.deep.equal([
      'shutting down',
      'SIGTERM to rpm-ostree cleanup -r',
      'SIGTERM',
    ]);
    expect(await images()).to.have.length(2);
  });

  it('applies what was staged at a reboot, and starts the daemon under a new boot id', async () => {
    await boot();
    await run('rpm-ostree kargs --append=a=1 --delete rw');
    await run('rpm-ostree rebase --experimental ostree-unverified-registry:os-2');
    expect(await images()).to.deep.equal(['os-2 staged', 'os-1 booted', rollback]);
    writeFileSync(join(root, 'run/lock'), '');
    await run('systemctl reboot');
    const [before, after] = [await start(1), await start(2)];
    expect([before.cmdline, after.cmdline]).to.deep.equal(['root=/dev/fake rw', 'root=/dev/fake a=1']);
    expect(after.bootId)
      .to.match(/^[0-9a-f-]{36}$/)
      .and.not.equal(before.bootId);
    expect(await images()).to.deep.equal(['os-2 booted', 'os-1']);
    expect(existsSync(join(root, 'run/lock'))).to.equal(false);
    const readiness = harness.history.events.filter(({ kind }) => kind === 'Node').map(({ facts }) => facts.ready);
    expect(readiness).to.deep.equal([true, false, true]);
  });

  it('keeps a journal across boots, which can be filtered and followed', async () => {
    await boot();
    await run('logger --journald', { input: 'MESSAGE=pending\nMESSAGE_ID=mine\n' });
    await run('reboot');
    await start(2);
    await run('logger second');
    expect(await output('journalctl -b')).to.equal('second');
    expect(await output('journalctl -b -1')).to.equal('pending');
    expect(JSON.parse(await output('journalctl -o json MESSAGE_ID=mine'))).to.include({
      MESSAGE: 'pending',
      _UID: '0',
    });
    const follower = run('journalctl -f -b');
    await once(follower.stdout, 'data');
    const next = once(follower.stdout, 'data');
    host.logIn();
    expect(String(await next)).to.equal('New session 1 of user core.\n');
    follower.kill();
    await until(() => host.state.listenerCount('entry') === 0);
  });

  it('answers another D-Bus call with an empty list, and does not take StartUnit for a read', async () => {
    await boot();
    const socket = connect(join(root, 'run/systemd/private'));
    const exchange = async (bytes) => socket.write(bytes) && (await once(socket, 'data'))[0];
    expect(String(await exchange('\0AUTH EXTERNAL 30\r\n'))).to.match(/^OK \w{32}\r\n$/);
    socket.write('BEGIN\r\n');
    for (const [serial, member, effect] of [
      [7, 'ListJobs', 'read'],
      [8, 'StartUnit', 'unknown'],
    ]) {
      // A little-endian method call with two header fields: the path, and the member.
      const fields = `\x01\x01o\0\x01\0\0\0/\0\0\0\0\0\0\0\x03\x01s\0${String.fromCharCode(member.length)}\0\0\0${member}\0`;
      const call = Buffer.alloc(16 + Math.ceil(fields.length / 8) * 8);
      call.set([0x6c, 1, 0, 1, 0, 0, 0, 0, serial, 0, 0, 0, fields.length, 0, 0, 0, ...Buffer.from(fields)]);
      const reply = await exchange(call);
      expect([reply[1], reply.readUInt32LE(20)], 'a return, for this call').to.deep.equal([2, serial]);
      expect(reply.toString('latin1', 29)).to.equal(`a(ss)${'\0'.repeat(14)}`);
      await until(() => lastEvent().detail === `D-Bus ${member}`);
      expect(lastEvent().effect).to.equal(effect);
    }
    socket.destroy();
  });

  describe('that reports Done', () => {
    async function outcome() {
      await host.inspect();
      await harness.sync();
      const { verdict, reason } = doneMeansIdle.check(new History(harness.history.header, harness.history.events));
      return `${verdict}: ${reason}`;
    }

    it('is idle until an unknown command puts it in doubt, and a new file fails it', async () => {
      await boot();
      const asDaemon = new KubeClient(await connectTo(host.daemon.kubeconfig));
      await asDaemon.patch(nodes, 'a', { metadata: { annotations: annotations({ state: 'Done' }) } });
      await harness.waits.settle();
      expect(await outcome()).to.equal('pass: held for 1 Done report');
      await run('bootc switch');
      expect(await outcome()).to.match(/^inconclusive: it is not known whether "bootc switch" changes the host/);
      writeFileSync(join(root, 'etc/motd'), 'hello');
      expect(await outcome()).to.equal(
        'fail: a reported Done while its host was still changing: a change of /etc/motd',
      );
    });
  });

  describe('in a sandbox', () => {
    needSandbox();

    it('is the whole machine to its daemon, with its own boot id and executors', async () => {
      await boot({ sandbox: true });
      expect(await start(1)).to.deep.equal({
        hostRoot: '/',
        bootId: host.state.bootId,
        cmdline: 'root=/dev/fake rw',
        kubelet: 'active',
      });
      await host.inspect();
      expect(harness.history.events.filter(({ what }) => what === 'files')).to.deep.equal([]);
    });
  });
});
