import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventOf, Role } from '../history/events.js';
import { RootFolder } from '../hosts/root-folder.js';
import { type Bridges, bridgeTo, sandboxed } from '../hosts/sandbox.js';
import { handOver } from '../hosts/sandbox-user.js';
import { discoverKind } from '../kube/apply.js';
import { kubeconfigFor } from '../kube/kubeconfig.js';
import { LogFile } from '../system/log-file.js';
import { describeExit, type Exit, type Launch, ProcessGroup } from '../system/process-group.js';
import type { Rig } from './rig.js';
import type { Player } from './stage.js';

/** What the place where a process runs adds to its launch. */
export interface Surroundings {
  root?: RootFolder;
  bridges?: Bridges;
  overlays?: Record<string, string>;
  variables?: Record<string, string>;
}

const firstBackoffMs = 100;
const longestBackoffMs = 5000;

/** Keeps one process of a role running, as a kubelet would, and records its starts and exits. */
export class RoleProcess {
  /** It leads through the proxy, which knows the role by it. */
  readonly kubeconfig: string;
  /** How it first exited by itself, with its last lines. */
  firstExit: string | undefined;
  exits = 0;
  /** An exit now would be followed by a restart. */
  wanted = false;
  private launch: Launch | undefined;
  private group: ProcessGroup | undefined;
  private backoffMs = firstBackoffMs;
  private readonly log: LogFile;

  constructor(
    private readonly rig: Rig,
    readonly role: Role,
    private readonly player: Player,
    /** For a daemon. */
    private readonly node?: string,
  ) {
    this.kubeconfig = kubeconfigFor(rig.proxy.admit({ role, reportedVersion: player.reportedVersion }));
    const scrub = (text: string): string => rig.secrets.scrub(text);
    this.log = new LogFile(join(rig.stage.folder, this.logFile), scrub, rig.history.trouble);
    rig.processes.push(this);
    rig.onClose(() => this.end());
  }

  private get logFile(): string {
    return `${[this.role, this.node].filter(Boolean).join('-')}.log`;
  }

  async prepare({ root, bridges, overlays, variables }: Surroundings = {}): Promise<Launch> {
    const { rig, player, kubeconfig } = this;
    const launch = await player.prepare({ kubeconfig, folder: rig.folder(this.role), variables });
    // A daemon finds only its host's executors, never the machine's own systemctl.
    if (!player.sandbox)
      return (this.launch = root ? { ...launch, env: { ...launch.env, PATH: root.seen('/usr/bin') } } : launch);
    const enclosure = {
      ...player.sandbox,
      root: root ?? this.bareRoot(),
      overlays,
      bridges: { ...bridges, [rig.proxy.port]: bridgeTo(rig.proxy.port) },
    };
    return (this.launch = sandboxed(launch, enclosure, rig.stage.scratch));
  }

  async start(): Promise<void> {
    const { rig } = this;
    this.wanted = true;
    const launch = this.launch ?? (await this.prepare());
    rig.requests.assertOpen();
    if (!this.wanted || this.group) return;
    const group = new ProcessGroup(rig.stage.scratch, { ...launch, onLine: (line) => this.log.add(line) });
    this.group = group;
    this.record('started', this.logFile);
    rig.inBackground(group.exited.then((exit) => this.exited(group, exit)));
  }

  /** From now on an exit is no crash, and is not followed by a restart. */
  expectExit(): void {
    this.wanted = false;
  }

  /** SIGKILL, with no chance to tidy up. It stays down until `start`. */
  async kill(why = 'SIGKILL'): Promise<void> {
    await this.end();
    await this.rig.requests.writes.settled();
    this.record('stopped', why, await this.rig.recorder.position());
    await this.clearLocks();
  }

  /** SIGKILL and a new start. It resolves once the new process has made a request, if it makes one in time. */
  async restart(): Promise<void> {
    const { proxy, waits } = this.rig;
    await this.kill();
    proxy.heardFrom.delete(this.role);
    await this.start();
    await waits.allow(() => proxy.heardFrom.has(this.role), 'progress');
  }

  /** SIGTERM, and SIGKILL after `timing.settle`. */
  async terminate(): Promise<void> {
    this.expectExit();
    this.group?.signalMain('SIGTERM');
    await this.rig.waits.allow(() => !this.group);
    await this.kill('SIGTERM');
  }

  private bareRoot(): RootFolder {
    const folder = this.rig.folder('sandbox');
    const root = new RootFolder(join(folder, 'root'), true);
    for (const [path, text] of Object.entries(this.player.rootFiles)) root.write(path, text);
    handOver(folder);
    return root;
  }

  private async end(): Promise<void> {
    const { group } = this;
    this.wanted = false;
    this.group = undefined;
    await group?.kill();
  }

  private async exited(group: ProcessGroup, exit: Exit): Promise<void> {
    if (this.group !== group) return;
    this.group = undefined;
    if (!this.wanted) return this.rig.waits.wake();
    const story = `exited with ${describeExit(exit)}. Its last lines:\n${this.rig.secrets.scrub(group.lastLines)}`;
    this.firstExit ??= story;
    this.exits += 1;
    if (this.player.playedBy !== 'target') throw new Error(`the stand-in ${this.role} ${story}`);
    this.record('exited', describeExit(exit), await this.rig.recorder.position());
    await this.clearLocks();
    await sleep(this.backoffMs, undefined, { ref: false });
    this.backoffMs = Math.min(this.backoffMs * 2, longestBackoffMs);
    if (this.wanted) await this.start();
  }

  private async clearLocks(): Promise<void> {
    const client = this.rig.as('harness');
    for (const { apiVersion, kind, key } of this.player.locks)
      await client.delete(await discoverKind(client, apiVersion, kind), key);
  }

  private record(what: EventOf<'process'>['what'], detail: string, rv?: number): void {
    this.rig.history.record({ type: 'process', role: this.role, node: this.node, what, detail, rv });
    this.rig.waits.wake();
  }
}
