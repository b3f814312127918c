import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventOf, Role } from '../history/events.js';
import { seconds } from '../history/narrate.js';
import { discoverKind } from '../kube/apply.js';
import { kubeconfigFor } from '../kube/kubeconfig.js';
import { LogFile } from '../system/log-file.js';
import { describeExit, type Exit, type Launch } from '../system/process-group.js';
import type { RoleLaunch } from './env.js';
import type { Harness, StartedRole } from './harness.js';
import { type RoleRuntime, type RunningRole, runtimeFor, type Surroundings } from './role-runtime.js';

// It does not grow as a kubelet's does: it is not the target's time, so a crash loop would then take for ever to fail.
const restartDelayMs = 100;

/** Keeps one process of a role running, as a kubelet would, and records its starts and exits. */
export class RoleProcess implements StartedRole {
  /** It leads through the proxy, which knows the role by it. */
  readonly kubeconfig: string;
  firstExit: string | undefined;
  exits = 0;
  /** An exit now would be followed by a restart. */
  wanted = false;
  private launch: Launch | undefined;
  private running: RunningRole | undefined;
  private readonly log: LogFile;
  private readonly runtime: RoleRuntime;

  constructor(
    private readonly harness: Harness,
    readonly role: Role,
    private readonly roleLaunch: RoleLaunch,
    /** For a daemon. */
    private readonly node?: string,
  ) {
    this.kubeconfig = kubeconfigFor(harness.apiProxy.admit({ role, reportedVersion: roleLaunch.reportedVersion }));
    this.runtime = runtimeFor(roleLaunch, {
      scratch: harness.env.scratch,
      apiPort: harness.apiProxy.port,
      folder: (name) => harness.folder(name),
    });
    const scrub = (text: string): string => harness.secrets.scrub(text);
    this.log = new LogFile(join(harness.env.folder, this.logFile), scrub, harness.history.trouble);
    harness.processes.push(this);
    harness.onClose(() => this.end());
  }

  private get logFile(): string {
    return `${[this.role, this.node].filter(Boolean).join('-')}.log`;
  }

  async prepare(surroundings: Surroundings = {}): Promise<Launch> {
    const { harness, roleLaunch, kubeconfig } = this;
    const { variables } = surroundings;
    const launch = await roleLaunch.prepare({ kubeconfig, folder: harness.folder(this.role), variables });
    return (this.launch = this.runtime.prepare(launch, surroundings));
  }

  async start(): Promise<void> {
    const { harness } = this;
    this.wanted = true;
    const launch = this.launch ?? (await this.prepare());
    harness.requests.assertOpen();
    if (!this.wanted || this.running) return;
    const running = this.runtime.start({ ...launch, onLine: (line) => this.log.add(line) });
    this.running = running;
    this.record('started', this.logFile);
    harness.inBackground(running.exited.then((exit) => this.exited(running, exit)));
  }

  /** From now on an exit is no crash, and is not followed by a restart. */
  expectExit(): void {
    this.wanted = false;
  }

  /** SIGKILL, with no chance to tidy up. It stays down until `start`. */
  async kill(why = 'SIGKILL'): Promise<void> {
    await this.end();
    await this.harness.requests.writes.settled();
    this.record('stopped', why, await this.harness.recorder.position());
    await this.clearLocks();
  }

  /** SIGKILL and a new start. It resolves once the new process has made a request, if it makes one in time. */
  async restart(): Promise<void> {
    const { apiProxy, waits } = this.harness;
    await this.kill();
    apiProxy.heardFrom.delete(this.role);
    await this.start();
    await waits.allow(() => apiProxy.heardFrom.has(this.role), 'progress');
  }

  /** SIGTERM, and SIGKILL after `timing.settle`. */
  async terminate(): Promise<void> {
    this.expectExit();
    this.running?.signalMain('SIGTERM');
    await this.harness.waits.allow(() => !this.running);
    await this.kill('SIGTERM');
  }

  private async end(): Promise<void> {
    const { running } = this;
    this.wanted = false;
    this.running = undefined;
    await running?.kill();
  }

  private async exited(running: RunningRole, exit: Exit): Promise<void> {
    if (this.running !== running) return;
    this.running = undefined;
    if (!this.wanted) return this.harness.waits.wake();
    const story = `exited with ${describeExit(exit)}. Its last lines:\n${this.harness.secrets.scrub(running.lastLines)}`;
    this.firstExit ??= story;
    this.exits += 1;
    if (this.roleLaunch.playedBy !== 'target') throw new Error(`the stand-in ${this.role} ${story}`);
    const { waits, history } = this.harness;
    const stallMs = waits.clock.stallWithin(history.header.timing.settleMs);
    if (stallMs)
      throw new Error(`the ${this.role} exited when nlc or its cluster had stood still for ${seconds(stallMs)}`);
    this.record('exited', describeExit(exit), await this.harness.recorder.position());
    await waits.clock.without(() => this.clearLocks().then(() => sleep(restartDelayMs, undefined, { ref: false })));
    if (this.wanted) await this.start();
  }

  private async clearLocks(): Promise<void> {
    const client = this.harness.as('harness');
    for (const { apiVersion, kind, key } of this.roleLaunch.locks)
      await client.delete(await discoverKind(client, apiVersion, kind), key);
  }

  private record(what: EventOf<'process'>['what'], detail: string, rv?: number): void {
    this.harness.history.record({ type: 'process', role: this.role, node: this.node, what, detail, rv });
    this.harness.waits.wake();
  }
}
