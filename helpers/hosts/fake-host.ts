import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Kubelet } from '../actors/kubelet.js';
import type { Fault } from '../faults/fault.js';
import type { RoleLaunch } from '../harness/env.js';
import type { Harness } from '../harness/harness.js';
import { RoleProcess } from '../harness/role-process.js';
import { hostRootOf } from '../harness/shipped/shipment.js';
import type { HostFindings } from '../history/host-event.js';
import { kubeconfigFor } from '../kube/kubeconfig.js';
import type { MachineConfig } from '../openshift/objects.js';
import { isDegraded } from '../openshift/pools.js';
import { RootFolder } from '../sandbox/root-folder.js';
import { bridgeTo } from '../sandbox/sandbox.js';
import { handOver } from '../sandbox/sandbox-user.js';
import { findProgram } from '../system/programs.js';
import { removeTree } from '../system/scratch.js';
import { loginEntry } from './commands/journal.js';
import { dbusServer, isDbusRead, unitList } from './dbus.js';
import { ExecutorServer } from './executor-server.js';
import { FileTree } from './file-tree.js';
import { HostCommands } from './host-commands.js';
import { HostDisk } from './host-disk.js';
import { HostRecord } from './host-record.js';
import type { HostState } from './host-state.js';
import { findingsOn } from './inspection.js';
import { KubeletHealth } from './kubelet-health.js';
import { type HostOptions, ownPartsOf, provision } from './provision.js';

const kubeletHealthPort = 10248;
const lookMs = 200;
const bootIdPath = '/proc/sys/kernel/random/boot_id';

/** A scratch root with state, and the target's daemon running on it. */
export class FakeHost {
  readonly root: RootFolder;
  readonly state: HostState;
  readonly commands: HostCommands;
  readonly health: KubeletHealth;
  readonly daemon: RoleProcess;
  private readonly folder: string;
  private readonly disk: HostDisk;
  private readonly record: HostRecord;
  private readonly tree: FileTree;
  private readonly executors: ExecutorServer;
  private dbus: Server | undefined;
  private onScan: (() => Promise<void>) | undefined;
  private poweredOff = false;

  constructor(
    private readonly harness: Harness,
    private readonly kubelet: Kubelet,
    private readonly roleLaunch: RoleLaunch,
    readonly name: string,
    config: MachineConfig,
    private readonly options: HostOptions,
  ) {
    this.folder = harness.folder('host');
    this.root = new RootFolder(join(this.folder, 'root'), roleLaunch.sandbox !== undefined);
    this.state = provision(this.root, config, { units: roleLaunch.host.units, ...options });
    this.disk = new HostDisk(this.root);
    this.record = new HostRecord(harness, name);
    this.health = new KubeletHealth(harness, this.record);
    const ignored = [
      ...roleLaunch.host.ownState,
      ...(roleLaunch.sandbox
        ? [...roleLaunch.sandbox.mounts, roleLaunch.command[0] ?? '', process.execPath, '/usr/bin/node']
        : []),
    ];
    this.tree = new FileTree(this.root.path, ignored, (content) => harness.secrets.digest(content));
    const { state, record } = this;
    this.commands = new HostCommands(
      harness,
      { state, record, compareFiles: () => this.compareFiles(), reboot: (answer) => this.reboot(answer) },
      roleLaunch.host.commands,
    );
    this.executors = new ExecutorServer((call) => harness.inBackground(this.commands.serve(call)));
    this.daemon = new RoleProcess(harness, 'daemon', roleLaunch, name);
    harness.onClose(() => [this.executors, this.health].forEach((server) => server.stop()));
    harness.onClose(() => this.dbus?.close());
  }

  /** The first boot. The node must have registered. */
  async start(): Promise<void> {
    const { harness, root, executors, health, name } = this;
    await Promise.all([executors.start(), health.start()]);
    harness.secrets.add(executors.token);
    root.write(
      '/.nlc/executor',
      executors.script(root.sandboxed ? '/usr/bin/bash' : (findProgram('bash') ?? '/bin/bash')),
      0o755,
    );
    const kubeconfig = this.kubeletKubeconfig();
    for (const path of ['/etc/kubernetes/kubeconfig', '/var/lib/kubelet/kubeconfig'])
      root.write(path, kubeconfig, 0o600);
    this.install(() => true);
    await this.prepareBoot();
    await this.daemon.prepare({
      root,
      executors: {
        names: this.programs.filter((name) => !name.startsWith('/')),
        script: (bash) => executors.script(bash),
      },
      bridges: { [executors.port]: executors.accept, [kubeletHealthPort]: bridgeTo(health.port) },
      overlays: Object.fromEntries([bootIdPath, '/proc/cmdline'].map((path) => [path, this.procFile(path)])),
      variables: {
        nodeName: name,
        hostRoot: hostRootOf(this.roleLaunch) ?? root.seen('/'),
        kubeletHealthz: `http://127.0.0.1:${root.sandboxed ? kubeletHealthPort : health.port}/healthz`,
      },
    });
    await this.compareFiles();
    // With a scan on each side of every write to the node, a file's change falls under one state of the node.
    harness.apiProxy.aroundNodeWrites.set(name, async (rv) => {
      if (rv !== undefined) await harness.recorder.shows('Node', rv);
      await this.compareFiles();
    });
    await this.record.place({
      what: 'boot',
      detail: `first boot as ${this.state.kind}`,
      os: this.state.kind,
      own: this.ownParts(),
    });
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
      () => this.harness.recorder.get('Node', this.name)?.state === 'Done',
    );
  }

  /** Records what the host is running and which files it has. */
  async inspect(): Promise<void> {
    await this.compareFiles();
    await this.recordFindings(this.findings());
  }

  /** Inspects the host whenever it looks different, for as long as `work` takes. A daemon that tries again is never at rest. */
  async inspectDuring(work: Promise<unknown>): Promise<void> {
    let over = false;
    const ended = work.finally(() => (over = true));
    ended.catch(() => undefined);
    let last: unknown;
    this.onScan = async () => {
      const { tree, state } = this;
      const look = [tree.digests, tree.unusualModes, state.booted, state.staged, [...state.enabledUnits]];
      if (isDeepStrictEqual(look, last)) return;
      last = look;
      await this.recordFindings(this.findings());
    };
    // Beside these, each changing command and each write to the node brings a scan.
    for (; !over; await sleep(lookMs)) await this.compareFiles();
    this.onScan = undefined;
    await ended;
  }

  /** An administrator writes a file. */
  editFile(path: string, content: string): Promise<void> {
    const event = { what: 'edit', edited: path, detail: `${path} was written by hand` } as const;
    return this.record.byHand(this.tree, event, () => this.disk.write(path, content));
  }

  /** As if an administrator had changed the kernel arguments and rebooted, and then staged an image. */
  editDeployment(kernelArguments: (old: string[]) => string[], stagedImage: string): Promise<void> {
    const { state } = this;
    const event = { what: 'edit', edited: 'deployment', detail: 'its deployments were changed by hand' } as const;
    return this.record.byHand(this.tree, event, () => {
      state.booted = { ...state.booted, kernelArguments: kernelArguments(state.booted.kernelArguments) };
      state.stage({ image: stagedImage });
      this.writeCmdline();
    });
  }

  /** As if an administrator had rebased the host and rebooted it. The daemon stays down until it is started. */
  async bootImageByHand(image: string): Promise<void> {
    const { state } = this;
    await this.daemon.kill('reboot');
    const event = { what: 'edit', edited: 'deployment', detail: `it was booted into ${image} by hand` } as const;
    await this.record.byHand(this.tree, event, () => {
      state.booted = { ...state.booted, image };
    });
  }

  /** SIGKILL just before each command that would change the host. The daemon starts again at once. */
  killDaemonAtEachChange(): Fault {
    return this.commands.interruptEachChange(`the daemon on ${this.name}: killed at each change`, async () => {
      await this.daemon.kill();
      await this.daemon.start();
    });
  }

  /** As systemd shuts down: SIGTERM to what the daemon is running, then to the daemon, and SIGKILL if it stays. */
  async powerOff(): Promise<void> {
    const { harness, name } = this;
    this.poweredOff = true;
    await this.compareFiles();
    await this.record.place({ what: 'shutdown', detail: 'shutting down' });
    const degraded = (): boolean => [harness.recorder.get('Node', name)].some((node) => node && isDegraded(node));
    if (this.commands.terminateRunning()) await harness.waits.allow(degraded);
    await this.daemon.terminate();
    harness.apiProxy.aroundNodeWrites.delete(name);
  }

  private findings(): HostFindings {
    return findingsOn(this.state, this.tree, this.disk, this.harness.secrets);
  }

  private recordFindings(found: HostFindings): Promise<void> {
    return this.record.place({
      what: 'inspection',
      detail: `inspected: ${found.image} ${found.kernelArguments.join(' ')}`,
      found,
    });
  }

  private ownParts(): HostFindings {
    const { files, ...own } = ownPartsOf(this.state.kind);
    const found = Object.entries(this.tree.digests).filter(([path]) => path in files);
    return { ...own, image: this.state.booted.image, files: Object.fromEntries(found) };
  }

  private writeCmdline(): void {
    const text = `${this.state.booted.kernelArguments.join(' ')}\n`;
    if (this.root.sandboxed) writeFileSync(this.procFile('/proc/cmdline'), text);
    else this.disk.write('/proc/cmdline', text);
  }

  private async compareFiles(): Promise<void> {
    await this.record.compare(this.tree);
    await this.onScan?.();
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

  private get programs(): string[] {
    return [...this.commands.programs.keys(), ...this.roleLaunch.host.commands.map(({ program }) => program)];
  }

  /** Where the daemon has an account of its own, the kubelet's credential has only the rights of the node. */
  private kubeletKubeconfig(): string {
    const { serviceAccount, reportedVersion } = this.roleLaunch;
    if (!serviceAccount) return this.daemon.kubeconfig;
    const user = { name: `system:node:${this.name}`, groups: ['system:nodes'] };
    return kubeconfigFor(this.harness.apiProxy.admit({ role: 'daemon', reportedVersion, user }));
  }

  /** The executors, and the target file's files. */
  private install(wanted: (path: string) => boolean): void {
    const paths = this.programs.map((program) => (program.startsWith('/') ? program : `/usr/bin/${program}`));
    for (const path of paths.filter(wanted)) this.root.link(path, this.root.seen('/.nlc/executor'));
    for (const [path, text] of Object.entries(this.roleLaunch.rootFiles)) if (wanted(path)) this.root.write(path, text);
  }

  // In a sandbox these lie over the real /proc, from outside the root.
  private procFile(path: string): string {
    return this.root.sandboxed ? join(this.folder, path.replaceAll('/', '-')) : this.root.outside(path);
  }

  private async prepareBoot(): Promise<void> {
    const { root, state } = this;
    if (!root.sandboxed) root.write(`${dirname(bootIdPath)}/`, '');
    writeFileSync(this.procFile(bootIdPath), `${state.bootId}\n`);
    this.writeCmdline();
    this.dbus?.close();
    root.write('/run/systemd/', '');
    this.dbus = dbusServer((member) => {
      const event = { what: 'command', detail: `D-Bus ${member}`, dbus: true } as const;
      if (isDbusRead(member)) this.record.note({ ...event, effect: 'read' });
      else this.harness.inBackground(this.record.place({ ...event, effect: 'unknown' }));
      return unitList(member, state.units);
    });
    await once(this.dbus.listen(root.outside('/run/systemd/private')), 'listening');
    if (root.sandboxed) handOver(this.folder);
  }
}
