import { FaultProxy } from '../faults/proxy.js';
import type { Header } from '../history/events.js';
import type { Connection } from '../kube/transport.js';
import { removeTree } from '../system/scratch.js';
import { removeObjects } from './clean-up.js';
import { Instruments } from './instruments.js';
import type { RoleProcess } from './role-process.js';
import type { Stage } from './stage.js';
import type { CommandTrap } from '../hosts/command-trap.js';

/** The instruments of a scenario in the lab, where the harness also runs the target, behind the fault proxy. */
export class Rig extends Instruments {
  readonly proxy: FaultProxy;
  readonly processes: RoleProcess[] = [];
  readonly commandTraps: CommandTrap[] = [];
  private readonly cleanUps: (() => unknown)[] = [];
  private readonly folders: string[] = [];

  constructor(
    readonly stage: Stage,
    connection: Connection,
    header: Header,
    announce: (goal: string) => void,
  ) {
    super({
      folder: stage.folder,
      connection,
      header,
      announce,
      secrets: Object.values(stage.cast).flatMap(({ secrets }) => secrets),
    });
    this.proxy = new FaultProxy(connection, stage.certificate, this.requests, this.secrets, () => this.waits.wake());
  }

  override async start(): Promise<void> {
    await Promise.all([super.start(), this.proxy.start()]);
  }

  /** A scratch folder that goes with the scenario. */
  folder(name: string): string {
    const folder = this.stage.scratch.folder(name);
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
    this.proxy.stop();
    await lastWrites;
    this.folders.forEach(removeTree);
    const sound = this.history.events.at(-1)?.type === 'end';
    const clean = sound && (await removeObjects(this.client, this.requests.created));
    this.client.connection.agent.destroy();
    return clean;
  }
}
