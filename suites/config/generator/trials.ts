// Plays generated sequences, each in a pool of its own. The model only steers the search: the checkers judge the history.
import type { FakeHost } from '../../../helpers/hosts/fake-host.js';
import { isDegraded, nodeShortfall } from '../../../helpers/openshift/pools.js';
import type { Fleet } from '../../../helpers/world/fleet.js';
import type { TestPool } from '../../../helpers/world/test-pool.js';
import type { World } from '../../../helpers/world/world.js';
import { specOf } from '../parts.js';
import { trialPool } from '../requirements/sequences.js';
import type { Step } from './sequence.js';
import type { Attempt, Mishap } from './shrink.js';

interface Trial {
  pool: TestPool;
  fleet?: Fleet;
  host?: FakeHost;
}

/** More changes than one update makes to its node. */
const mostNodeChanges = 40;

export class Trials {
  private readonly played: Trial[] = [];

  constructor(
    private readonly world: World,
    private readonly withHosts: boolean,
  ) {}

  readonly attempt: Attempt = async (steps) => {
    const pool = await this.world.addPool(trialPool(this.played.length + 1));
    const trial: Trial = { pool };
    this.played.push(trial);
    // What goes wrong before the first step has no sequence to shrink.
    if (await this.rendering(pool, undefined)) return undefined;
    if (this.withHosts) {
      trial.fleet = this.world.fleet.of(pool);
      trial.host = (await trial.fleet.addHost()).host;
      if (await this.delivery(trial)) return undefined;
    }
    for (const [index, step] of steps.entries()) {
      const mishap = await this.play(trial, step);
      if (mishap) return { ...mishap, step: index };
    }
    return undefined;
  };

  /** An attempt lets no wait expire, or the search would end there. So whatever stalled is waited for here, once. */
  async finish(): Promise<void> {
    await this.world.until(
      'every generated sequence to arrive',
      () => this.played.map((trial) => trial.pool.differences[0]?.text ?? this.lag(trial)).find(Boolean) ?? true,
    );
    for (const { host } of this.played) await host?.inspect();
  }

  private async play(trial: Trial, { config, parts }: Step): Promise<Omit<Mishap, 'step'> | undefined> {
    const { pool } = trial;
    const before = pool.facts?.target;
    await (parts.length > 0 ? pool.putConfig(config, specOf(...parts)) : pool.removeConfig(config));
    const misrendered = await this.rendering(pool, before);
    return (this.withHosts ? await this.delivery(trial) : undefined) ?? misrendered;
  }

  private async rendering(pool: TestPool, before: string | undefined): Promise<{ subject: string } | undefined> {
    const isRight = (): boolean => pool.differences.length === 0;
    await this.world.allow(() => isRight() || pool.facts?.target !== before, 'progress');
    await this.world.allow(isRight);
    return pool.differences[0];
  }

  private async delivery(trial: Trial): Promise<{ subject?: string } | undefined> {
    const { host, fleet } = trial;
    if (!host || !fleet) return undefined;
    const node = (): ReturnType<typeof this.nodeOf> => this.nodeOf(trial);
    const isStuck = (facts = node()): boolean => facts !== undefined && isDegraded(facts);
    for (let changes = 0; this.lag(trial); changes++) {
      const seen = node();
      await this.world.allow(() => node() !== seen || !this.lag(trial), 'progress');
      if (this.lag(trial) && (node() === seen || isStuck() || changes > mostNodeChanges)) return {};
    }
    return (await fleet.differencesOn(host))[0];
  }

  private nodeOf({ pool }: Trial): TestPool['members'][number][1] | undefined {
    return pool.members[0]?.[1];
  }

  private lag(trial: Trial): string | undefined {
    const node = this.nodeOf(trial);
    return trial.host && node && nodeShortfall(trial.host.name, node, trial.pool.facts?.target)?.reason;
  }
}
