import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../faults/proxy.js';
import type { EventOf, Role } from '../history/events.js';
import { seconds } from '../history/narrate.js';
import { Secrets } from '../history/secrets.js';
import { discoverKind } from '../kube/apply.js';
import { type Endpoint, kubeconfigFor } from '../kube/kubeconfig.js';
import { LogFile } from '../system/log-file.js';
import { freePorts } from '../system/ports.js';
import { describeExit, type Exit, type Launch } from '../system/process-group.js';
import { lockName } from './elections.js';
import type { RoleLaunch } from './env.js';
import type { Harness, StartedRole } from './harness.js';
import { dialLoopback, type RoleRuntime, type RunningRole, runtimeFor, type Surroundings } from './role-runtime.js';
import { contain, type PodContext } from './shipped/pod.js';
import { userOf } from './shipped/rbac.js';
import { webhookPortVariable } from './shipped/shipment.js';

// It does not grow as a kubelet's does: it is not the target's time, so a crash loop would then take for ever to fail.
const restartDelayMs = 100;
// For the same reason, the wait for its own Lease is the target's time after so many exits.
const mostExcusedExits = 5;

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
  private surroundings: Surroundings = {};
  private webhookPort = 0;
  private answered = false;
  private readonly endpoint: Endpoint;
  private readonly log: LogFile;
  private readonly runtime: RoleRuntime;
  // Only its log is scrubbed of these. A Secret may hold a plain word, such as a name that a history needs.
  private readonly mountedSecrets = new Secrets();

  constructor(
    private readonly harness: Harness,
    readonly role: Role,
    private readonly roleLaunch: RoleLaunch,
    /** For a daemon. */
    private readonly node?: string,
    /** From 2 on, for the further processes of a role. */
    private readonly replica?: number,
  ) {
    this.endpoint = harness.apiProxy.admit(this.caller(), roleLaunch.token);
    this.kubeconfig = kubeconfigFor(this.endpoint);
    this.runtime = runtimeFor(roleLaunch, {
      scratch: harness.env.scratch,
      apiPort: harness.apiProxy.port,
      folder: (name) => harness.folder(name),
    });
    this.log = new LogFile(join(harness.env.folder, `${this.name}.log`), this.scrub, harness.history.trouble);
    harness.processes.push(this);
    harness.onClose(() => this.end());
  }

  private get name(): string {
    return [this.role, this.node, this.replica].filter(Boolean).join('-');
  }

  private readonly scrub = (text: string): string => this.mountedSecrets.scrub(this.harness.secrets.scrub(text));

  async prepare(surroundings: Surroundings = {}): Promise<Launch> {
    const { harness, roleLaunch, kubeconfig } = this;
    this.surroundings = surroundings;
    const variables = { ...surroundings.variables };
    if (roleLaunch.serves?.some(({ targetPort }) => !targetPort)) {
      [this.webhookPort = 0] = await freePorts(1);
      variables[webhookPortVariable] = String(this.webhookPort);
    }
    const written = await roleLaunch.prepare({ kubeconfig, folder: harness.folder(this.role), variables });
    const { launch, ...contained } = await contain(this.podContext(), roleLaunch, written);
    return (this.launch = this.runtime.prepare(launch, { ...surroundings, ...contained }));
  }

  async start(): Promise<void> {
    const { harness } = this;
    this.wanted = true;
    const launch = this.launch ?? (await this.prepare());
    harness.requests.assertOpen();
    if (!this.wanted || this.running) return;
    if (this.exits <= mostExcusedExits) harness.inBackground(harness.elections.awaitSuccessor(this));
    const running = this.runtime.start({ ...launch, onLine: (line) => this.addToLog(line) });
    this.running = running;
    this.record('started', `${this.name}.log`);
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

  /** Starts a second process of the role. It resolves once both have made a request, if they make one in time. */
  async addReplica(): Promise<void> {
    const { harness, role } = this;
    const replica = new RoleProcess(harness, role, this.roleLaunch, undefined, this.replicas.length + 1);
    await replica.prepare(this.surroundings);
    await replica.start();
    await harness.waits.allow(() => this.answered && replica.answered, 'progress');
  }

  /** SIGKILL for good, to the replica that last did the role's work. The others must take over. */
  async killLeader(): Promise<void> {
    const { elections } = this.harness;
    const leader = this.replicas.find((replica) => replica === elections.acting.get(this.role)) ?? this;
    await leader.kill();
    this.harness.inBackground(elections.awaitSuccessor(leader));
  }

  dial(port = this.webhookPort): Promise<Socket | undefined> {
    if (!this.running) return Promise.resolve(undefined);
    return this.runtime.dial?.(port) ?? dialLoopback(port);
  }

  private get replicas(): RoleProcess[] {
    return this.harness.processes.filter(
      (other): other is RoleProcess =>
        other instanceof RoleProcess && other.role === this.role && other.node === this.node,
    );
  }

  private caller(): Caller {
    const { harness, role, node } = this;
    const { reportedVersion, serviceAccount } = this.roleLaunch;
    return {
      role,
      reportedVersion,
      user: serviceAccount ? { name: userOf(serviceAccount), node } : undefined,
      onAnswer: (info, status, reply) => {
        if (!this.answered) harness.waits.wake();
        this.answered = true;
        harness.elections.note(this, info, status, reply);
        return harness.rights.note(role, info, status);
      },
    };
  }

  private podContext(): PodContext {
    const { harness, endpoint, node } = this;
    return {
      client: harness.as('harness'),
      endpoint,
      suffix: this.name,
      node,
      sandboxed: this.roleLaunch.sandbox !== undefined && !this.roleLaunch.runtime,
      folder: () => harness.folder('volume'),
      certificate: () => harness.servingCertificate(),
      onSecret: (value) => value.split('\n').forEach((line) => this.mountedSecrets.add(line.trim())),
    };
  }

  private addToLog(line: string): boolean {
    const added = this.log.add(line);
    if (added) this.harness.env.onLog?.(this.name, this.scrub(line));
    return added;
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
    const story = `exited with ${describeExit(exit)}. Its last lines:\n${this.scrub(running.lastLines)}`;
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

  /** Between replicas a Lease must change hands by itself, and the leader's locks outlast the exit of another. */
  private async clearLocks(): Promise<void> {
    const { holds, acting } = this.harness.elections;
    const alone = this.replicas.length === 1;
    if (!alone && (acting.get(this.role) ?? this) !== this) return;
    const client = this.harness.as('harness');
    for (const lock of this.roleLaunch.locks.filter((one) => alone || !holds.has(lockName(one)))) {
      await client.delete(await discoverKind(client, lock.apiVersion, lock.kind), lock.key);
      holds.delete(lockName(lock));
    }
  }

  private record(what: EventOf<'process'>['what'], detail: string, rv?: number): void {
    const { role, node, replica } = this;
    this.harness.history.record({ type: 'process', role, node, replica, what, detail, rv });
    this.harness.waits.wake();
  }
}
