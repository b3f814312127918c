import { dialectNodeOf } from '../../helpers/dialect/dialect.js';
import { CommandTrap } from '../../helpers/faults/command-trap.js';
import { Fault } from '../../helpers/faults/fault.js';
import { RequestFault } from '../../helpers/faults/request-fault.js';
import type { RequestMatch } from '../../helpers/faults/rules.js';
import type { Harness } from '../../helpers/harness/harness.js';
import { ignoreNotFound } from '../../helpers/kube/client.js';
import { type RequestInfo, requestKey } from '../../helpers/kube/request-info.js';
import { nodeRoleLabel, osLabel } from '../../helpers/openshift/names.js';
import type { Actors } from '../../helpers/world/actors.js';
import { testNode } from '../../helpers/world/dialect-node.js';
import { acknowledgementOf } from '../../helpers/world/faults.js';
import type { Move } from '../../helpers/world/workload.js';
import type { World } from '../../helpers/world/world.js';
import { makeMove } from './moves.js';
import { commandStem } from './points.js';
import { describePoint, type Disturbance, isMove, type Schedule, type Write } from './schedule.js';

/** Goes off at its write and leaves the request alone, so that a second disturbance can meet the same one. */
class Tripwire extends RequestFault {
  onTrip = (): unknown => undefined;

  override hits(changes: ReadonlyMap<string, unknown>): boolean {
    if (super.hits(changes)) this.onTrip();
    return false;
  }
}

/** Brings about the first disturbance of a schedule. */
export class Disturber {
  private readonly harness: Harness;
  private fault: Fault | undefined;
  private aftermath: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly actors: Actors,
    private readonly world: World,
    private readonly schedule: Schedule,
    private readonly disturbance: Disturbance,
  ) {
    this.harness = actors.harness;
  }

  /** Resolves once no disturbance is in force. */
  async undisturbed(): Promise<void> {
    await this.aftermath;
  }

  /** Plays the step with the disturbance in wait, and says whether its point came. */
  async during(step: () => Promise<unknown>): Promise<boolean> {
    const { disturbance, schedule } = this;
    if (schedule.write) this.fault = this.trapWrite(schedule.write);
    else if (schedule.command) this.fault = this.trapCommand(schedule.command);
    await step();
    if (!this.fault && isMove(disturbance)) {
      // Any other event would wake the target, and hide that the move did not.
      await this.world.untilQuiet();
      this.fault = new Fault(this.harness, this.description, { optional: false, lasting: true });
      this.fault.fire();
      await this.move(disturbance);
    }
    // The last write of a step may follow the state that the step waits for.
    await this.world.allow(() => Boolean(this.fault?.fired));
    await this.undisturbed();
    this.fault?.end();
    return Boolean(this.fault?.fired);
  }

  private get description(): string {
    return `${this.disturbance} at ${describePoint(this.schedule)}`;
  }

  private trapWrite({ verb, ...write }: Write): Fault {
    const { harness, disturbance, world } = this;
    const { role, nth } = this.schedule;
    const match: RequestMatch = { ...write, role, verbs: verb === 'update' ? ['update', 'patch'] : [verb] };
    if (disturbance === 'timeout-before-commit' || disturbance === 'timeout-after-commit')
      return world.faults.inject({ match, effect: disturbance, nth });
    const shared = disturbance === 'stale-watch' && this.schedule.and !== undefined;
    const fault = new (shared ? Tripwire : RequestFault)(
      harness,
      { match, effect: 'hold', nth },
      {
        description: this.description,
        // While the write is held, so that it falls between the target's read and its write.
        beforeCommit: async (info) => {
          if (isMove(disturbance)) return this.move(disturbance, this.nodeOf(info));
          this.keepForAWhile(this.holdWhatFollows(info));
        },
        afterCommit: (info) => disturbance === 'kill' && this.followWith(this.restart(this.nodeOf(info))),
      },
    );
    if (fault instanceof Tripwire) fault.onTrip = () => this.keepForAWhile(world.faults.holdWatch(write.resource));
    harness.apiProxy.faults.push(fault);
    return fault;
  }

  private keepForAWhile(hold: Fault | undefined): void {
    if (hold) this.followWith(this.harness.waits.linger().then(() => hold.end()));
  }

  private holdWhatFollows(info: RequestInfo): Fault | undefined {
    const { disturbance, description } = this;
    const { faults, kubelets } = this.world;
    const key = requestKey(info) ?? '';
    if (disturbance === 'stale-watch') return faults.holdWatch(info.resource);
    // The write may be refused, and then nothing follows from it.
    const optional = true;
    if (disturbance === 'slow-pod') return kubelets.terminations.hold(description, (pod) => pod === key, optional);
    if (disturbance === 'slow-acknowledgement') return faults.hold(acknowledgementOf({ name: key }), { optional });
    return undefined;
  }

  private trapCommand(stem: string): Fault {
    const { harness, disturbance } = this;
    const trap = new CommandTrap(harness, {
      description: this.description,
      matches: (line) => commandStem(line) === stem,
      nth: this.schedule.nth,
      lasting: disturbance !== 'fail-command',
      spring: async (node) => {
        if (disturbance === 'fail-command') return 'fail';
        if (isMove(disturbance)) return this.move(disturbance, node).then(() => 'run');
        this.followWith(this.restart(node));
        return 'drop';
      },
    });
    harness.commandTraps.push(trap);
    return trap;
  }

  private nodeOf(info: RequestInfo): string | undefined {
    if (info.resource === 'nodes') return info.name;
    const kind = ({ pods: 'Pod', machines: 'Machine' } as const)[info.resource];
    const key = requestKey(info) ?? '';
    return kind
      ? this.harness.recorder.get(kind, key)?.node
      : dialectNodeOf(this.harness.env.dialect?.stored, info.resource, key);
  }

  /** For a point that is about no node: a worker, and of those one in an update. */
  private anyNode(): string | undefined {
    const workers = this.harness.recorder
      .all('Node')
      .filter(([, { labels }]) => nodeRoleLabel('worker') in labels || labels[osLabel] === 'windows');
    return (workers.find(([name]) => testNode(this.actors, name).targeted) ?? workers[0])?.[0];
  }

  /** Resolves when the move is made. It is undone later, if it must be. */
  private async move(move: Move, node = this.anyNode()): Promise<void> {
    const made = Promise.resolve(
      node === undefined ? undefined : makeMove[move](this.actors, node).catch(ignoreNotFound),
    );
    this.followWith(made.then((undo) => undo?.()));
    await made;
  }

  private async restart(node: string | undefined): Promise<void> {
    const { fleet } = this.world;
    const process =
      fleet.hosts.find(({ name }) => name === node)?.daemon ?? fleet.hosts[0]?.daemon ?? this.world.target;
    // A host that is shutting down starts nothing again.
    await (process.wanted ? process.restart() : process.kill());
  }

  private followWith(work: Promise<unknown>): void {
    this.aftermath = work.then(() => this.fault?.end());
    this.harness.inBackground(this.aftermath);
  }
}
