import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventOf, Role } from '../history/events.js';
import { discoverKind } from '../kube/apply.js';
import { kubeconfigFor } from '../kube/kubeconfig.js';
import { describeExit, type Exit, type Launch, ProcessGroup } from '../system/process-group.js';
import type { Rig } from './rig.js';
import type { Player } from './stage.js';

const maxLogBytes = 16 * 1024 * 1024;
const firstBackoffMs = 100;
const longestBackoffMs = 5000;

/** Keeps one process of a role running, as a kubelet would, and records its starts and exits. */
export class RoleProcess {
  /** How it first exited by itself, with its last lines. */
  firstExit: string | undefined;
  private launch: Launch | undefined;
  private group: ProcessGroup | undefined;
  private wanted = false;
  private backoffMs = firstBackoffMs;
  private logBytes = 0;

  constructor(
    private readonly rig: Rig,
    readonly role: Role,
    private readonly player: Player,
  ) {
    rig.onClose(() => this.end());
  }

  private get logFile(): string {
    return `${this.role}.log`;
  }

  async start(): Promise<void> {
    const { rig, role, player } = this;
    this.wanted = true;
    this.launch ??= await player.prepare({
      kubeconfig: kubeconfigFor(rig.proxy.admit({ role, reportedVersion: player.reportedVersion })),
      folder: rig.folder(role),
    });
    rig.requests.assertOpen();
    if (!this.wanted || this.group) return;
    const group = new ProcessGroup(rig.stage.scratch, { ...this.launch, onLine: (line) => this.log(line) });
    this.group = group;
    this.record('started', this.logFile);
    rig.inBackground(group.exited.then((exit) => this.exited(group, exit)));
  }

  /** SIGKILL, with no chance to tidy up. It stays down until `start`. */
  async kill(why = 'SIGKILL'): Promise<void> {
    await this.end();
    this.record('stopped', why, await this.rig.recorder.position());
    await this.clearLocks();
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
    const story = `exited with ${describeExit(exit)}. Its last lines:\n${this.rig.secrets.scrub(group.lastLines)}`;
    this.firstExit ??= story;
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
    this.rig.history.record({ type: 'process', role: this.role, what, detail, rv });
    this.rig.waits.wake();
  }

  private log(line: string): void {
    if (this.logBytes > maxLogBytes) return;
    this.logBytes += line.length + 1;
    const text =
      this.logBytes > maxLogBytes ? `[the log is cut off at ${maxLogBytes} bytes]` : this.rig.secrets.scrub(line);
    try {
      appendFileSync(join(this.rig.stage.folder, this.logFile), `${text}\n`);
    } catch (error) {
      this.rig.history.trouble(error);
    }
  }
}
