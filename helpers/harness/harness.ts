import type { Socket } from 'node:net';
import type { CommandTrap } from '../faults/command-trap.js';
import { FaultProxy } from '../faults/proxy.js';
import type { Header, Role } from '../history/events.js';
import type { Connection } from '../kube/transport.js';
import { type Certificate, loopbackCertificate } from '../system/certificate.js';
import { removeTree } from '../system/scratch.js';
import { deletedWhatIsKept, removeObjects } from './clean-up.js';
import { Elections } from './elections.js';
import type { ScenarioEnv } from './env.js';
import { Recording } from './recording.js';
import { RightsLog } from './shipped/rights-log.js';

export interface StartedRole {
  role: Role;
  /** How it first exited by itself, with its last lines. */
  firstExit: string | undefined;
  exits: number;
  /** Connects to a port of it, by default that of its webhooks. Undefined while nothing listens there. */
  dial?(port?: number): Promise<Socket | undefined>;
}

/** The recording of a scenario in the lab, where the harness also runs the target, behind the fault proxy. */
export class Harness extends Recording {
  readonly apiProxy: FaultProxy;
  readonly processes: StartedRole[] = [];
  readonly commandTraps: CommandTrap[] = [];
  readonly rights = new RightsLog(this.client, this.history);
  readonly elections = new Elections(this.waits.clock, this.stopped);
  private certificate: Promise<Certificate> | undefined;
  private readonly cleanUps: (() => unknown)[] = [];
  private readonly folders: string[] = [];

  constructor(
    readonly env: ScenarioEnv,
    connection: Connection,
    header: Header,
    announce: (goal: string) => void,
  ) {
    super({
      folder: env.folder,
      connection,
      header,
      announce,
      facts: env.facts,
      ignoresGaps: env.openEnded,
      secrets: Object.values(env.roles).flatMap(({ secrets }) => secrets),
    });
    this.apiProxy = new FaultProxy(
      connection,
      env.certificate,
      this.requests,
      this.secrets,
      () => this.waits.wake(),
      env,
    );
    this.waits.answerTime = this.apiProxy.answerTime;
  }

  override async start(): Promise<void> {
    await Promise.all([super.start(), this.apiProxy.start()]);
  }

  /** Whether a controller manager and a scheduler run. */
  get hasControllers(): boolean {
    return this.env.cluster.hasControllers === true;
  }

  /** Whether Deployments and DaemonSets get real pods. */
  get hasWorkloadControllers(): boolean {
    return this.hasControllers && !this.env.cluster.lacksWorkloadControllers;
  }

  /** For the Services that the roles stand behind. Its key is theirs, so it is not that of the API server. */
  servingCertificate(): Promise<Certificate> {
    const names = Object.values(this.env.roles)
      .flatMap(({ serves = [] }) => serves.map(({ service }) => service.split('/').reverse().join('.')))
      .flatMap((name) => [`${name}.svc`, `${name}.svc.cluster.local`]);
    return (this.certificate ??= loopbackCertificate([...new Set(names)]));
  }

  /** Has an object removed with the scenario, although none of its requests made it. */
  removeAtClose(path: string): void {
    this.requests.created.add(path);
  }

  /** A scratch folder that goes with the scenario. */
  folder(name: string): string {
    const folder = this.env.scratch.folder(name);
    this.folders.push(folder);
    return folder;
  }

  onClose(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  /** Ends all that the scenario started, and says whether the cluster is fit for the next one. */
  async close(): Promise<boolean> {
    const lastWrites = this.shutDown();
    await Promise.allSettled(this.cleanUps.map(async (cleanUp) => await cleanUp()));
    this.apiProxy.stop();
    await lastWrites;
    this.folders.forEach(removeTree);
    const sound = this.history.events.at(-1)?.type === 'end' && !deletedWhatIsKept(this.requests.deletedResources);
    const clean = sound && (await removeObjects(this.client, this.requests.created));
    this.client.connection.agent.destroy();
    return clean;
  }
}
