import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { dirname, join } from 'node:path';
import type { Kubelet } from '../actors/kubelet.js';
import type { Fault } from '../faults/fault.js';
import type { MachineConfig } from '../kube/objects.js';
import type { Rig } from '../scenario/rig.js';
import { RoleProcess } from '../scenario/role-process.js';
import type { Player } from '../scenario/stage.js';
import { findProgram } from '../system/programs.js';
import { removeTree } from '../system/scratch.js';
import { isDegraded } from '../verdicts/pools.js';
import { loginEntry } from './commands/journal.js';
import { dbusServer, isDbusRead } from './dbus.js';
import { ExecutorServer } from './executor-server.js';
import { FileTree } from './file-tree.js';
import { HostCommands } from './host-commands.js';
import { HostRecord } from './host-record.js';
import type { HostState } from './host-state.js';
import { KubeletHealth } from './kubelet-health.js';
import { type HostOptions, provision } from './provision.js';
import { RootFolder } from './root-folder.js';
import { bridgeTo } from './sandbox.js';
import { handOver } from './sandbox-user.js';

const kubeletHealthPort = 10248;
const bootIdPath = '/proc/sys/kernel/random/boot_id';

/** A scratch root with state, and the target's daemon running on it. */
export class FakeHost {
  readonly root: RootFolder;
  readonly state: HostState;
  readonly commands: HostCommands;
  readonly health: KubeletHealth;
  readonly daemon: RoleProcess;
  private readonly folder: string;
  private readonly record: HostRecord;
  private readonly tree: FileTree;
  private readonly executors: ExecutorServer;
  private dbus: Server | undefined;
  private poweredOff = false;

  constructor(
    private readonly rig: Rig,
    private readonly kubelet: Kubelet,
    private readonly player: Player,
    readonly name: string,
    config: MachineConfig,
    private readonly options: HostOptions,
  ) {
    this.folder = rig.folder('host');
    this.root = new RootFolder(join(this.folder, 'root'), player.sandbox !== undefined);
    this.state = provision(this.root, config, options);
    this.record = new HostRecord(rig, name);
    this.health = new KubeletHealth(rig, this.record);
    const ignored = [
      ...player.host.ownState,
      ...(player.sandbox ? [...player.sandbox.mounts, player.command[0] ?? '', process.execPath, '/usr/bin/node'] : []),
    ];
    this.tree = new FileTree(this.root.path, ignored, (content) => rig.secrets.digest(content));
    const { state, record } = this;
    this.commands = new HostCommands(
      rig,
      { state, record, compareFiles: () => this.compareFiles(), reboot: (answer) => this.reboot(answer) },
      player.host.commands,
    );
    this.executors = new ExecutorServer((call) => rig.inBackground(this.commands.serve(call)));
    this.daemon = new RoleProcess(rig, 'daemon', player, name);
    rig.onClose(() => [this.executors, this.health].forEach((server) => server.stop()));
    rig.onClose(() => this.dbus?.close());
  }

  /** The first boot. The node must have registered. */
  async start(): Promise<void> {
    const { rig, root, executors, health, name } = this;
    await Promise.all([executors.start(), health.start()]);
    rig.secrets.add(executors.token);
    root.write(
      '/.nlc/executor',
      executors.script(root.sandboxed ? '/usr/bin/bash' : (findProgram('bash') ?? '/bin/bash')),
      0o755,
    );
    for (const path of ['/etc/kubernetes/kubeconfig', '/var/lib/kubelet/kubeconfig'])
      root.write(path, this.daemon.kubeconfig, 0o600);
    this.install(() => true);
    await this.prepareBoot();
    await this.daemon.prepare({
      root,
      bridges: { [executors.port]: executors.accept, [kubeletHealthPort]: bridgeTo(health.port) },
      overlays: Object.fromEntries([bootIdPath, '/proc/cmdline'].map((path) => [path, this.procFile(path)])),
      variables: {
        nodeName: name,
        hostRoot: root.seen('/'),
        kubeletHealthz: `http://127.0.0.1:${root.sandboxed ? kubeletHealthPort : health.port}/healthz`,
      },
    });
    await this.compareFiles();
    // With a scan on each side of every write to the node, a file's change falls under one state of the node.
    rig.proxy.aroundNodeWrites.set(name, async (rv) => {
      if (rv !== undefined) await rig.recorder.shows('Node', rv);
      await this.compareFiles();
    });
    await this.record.place({ what: 'boot', detail: `first boot as ${this.state.kind}`, os: this.state.kind });
    if (this.options.login) this.logIn();
    await this.daemon.start();
  }

  logIn(): void {
    this.record.note({ what: 'login', detail: 'someone logged in' });
    this.state.log(loginEntry);
  }

  /** A command that would change the host while its node reports Done runs until the hold is ended. */
  holdChangesWhileDone(): Fault {
    return this.commands.hold(
      `commands that change ${this.name} while it is Done: slow`,
      () => this.rig.recorder.get('Node', this.name)?.state === 'Done',
    );
  }

  /** Records what the host is running and which files it has. */
  async inspect(): Promise<void> {
    await this.compareFiles();
    const { booted } = this.state;
    await this.record.place({
      what: 'inspection',
      detail: `inspected: ${booted.image} ${booted.kernelArguments.join(' ')}`,
      found: { ...booted, files: this.tree.digests },
    });
  }

  /** As systemd shuts down: SIGTERM to what the daemon is running, then to the daemon, and SIGKILL if it stays. */
  async powerOff(): Promise<void> {
    const { rig, name } = this;
    this.poweredOff = true;
    await this.compareFiles();
    await this.record.place({ what: 'shutdown', detail: 'shutting down' });
    const degraded = (): boolean => [rig.recorder.get('Node', name)].some((node) => node && isDegraded(node));
    if (this.commands.terminateRunning()) await rig.waits.allow(degraded);
    await this.daemon.terminate();
    rig.proxy.aroundNodeWrites.delete(name);
  }

  private compareFiles(): Promise<void> {
    return this.record.compare(this.tree);
  }

  private async reboot(answer: () => Promise<void>): Promise<void> {
    this.daemon.expectExit();
    await answer();
    await this.daemon.kill('reboot');
    await this.kubelet.report(this.name, false);
    await this.compareFiles();
    this.state.boot();
    // Made anew, so that no link of the daemon's is followed.
    removeTree(this.root.outside('/run'));
    this.install((path) => path.startsWith('/run/'));
    await this.prepareBoot();
    await this.record.place({ what: 'boot', detail: `booted into ${this.state.booted.image}` });
    await this.kubelet.report(this.name, true);
    if (!this.poweredOff) await this.daemon.start();
  }

  /** The executors, and the target file's files. */
  private install(wanted: (path: string) => boolean): void {
    const programs = [...this.commands.programs.keys(), ...this.player.host.commands.map(({ program }) => program)];
    const paths = programs.map((program) => (program.startsWith('/') ? program : `/usr/bin/${program}`));
    for (const path of paths.filter(wanted)) this.root.link(path, this.root.seen('/.nlc/executor'));
    for (const [path, text] of Object.entries(this.player.rootFiles)) if (wanted(path)) this.root.write(path, text);
  }

  // In a sandbox these lie over the real /proc, from outside the root.
  private procFile(path: string): string {
    return this.root.sandboxed ? join(this.folder, path.replaceAll('/', '-')) : this.root.outside(path);
  }

  private async prepareBoot(): Promise<void> {
    const { root, state } = this;
    if (!root.sandboxed) root.write(`${dirname(bootIdPath)}/`, '');
    writeFileSync(this.procFile(bootIdPath), `${state.bootId}\n`);
    writeFileSync(this.procFile('/proc/cmdline'), `${state.booted.kernelArguments.join(' ')}\n`);
    this.dbus?.close();
    root.write('/run/systemd/', '');
    this.dbus = dbusServer((member) => {
      const event = { what: 'command', detail: `D-Bus ${member}` } as const;
      if (isDbusRead(member)) this.record.note({ ...event, effect: 'read' });
      else this.rig.inBackground(this.record.place({ ...event, effect: 'unknown' }));
    });
    await once(this.dbus.listen(root.outside('/run/systemd/private')), 'listening');
    if (root.sandboxed) handOver(this.folder);
  }
}
