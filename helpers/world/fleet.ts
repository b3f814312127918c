import type { Cloud } from '../actors/machine-api/machine-controller.js';
import { FakeHost } from '../hosts/fake-host.js';
import type { HostOptions } from '../hosts/provision.js';
import { askedOf, type Difference, namedIn } from '../openshift/config-model.js';
import { hostDifferences } from '../openshift/host-model.js';
import { machineConfigs } from '../openshift/kinds.js';
import { nodeRoleLabel } from '../openshift/names.js';
import type { Actors } from './actors.js';
import { TestMachineSet } from './test-machine-set.js';
import { TestNode } from './test-node.js';
import type { TestPool } from './test-pool.js';

export interface HostSetup extends Partial<HostOptions> {
  /** Runs before the host's daemon first starts. */
  beforeBoot?: (host: FakeHost) => void;
}

/** Adds machines to the worker pool: through the Machine API, or by hand as RHEL workers are. */
export class Fleet {
  private readonly byName = new Map<string, FakeHost>();
  private added = 0;

  constructor(
    private readonly actors: Actors,
    private readonly pool: TestPool,
  ) {}

  get hosts(): FakeHost[] {
    return [...this.byName.values()];
  }

  /** The same for a custom pool. */
  of(pool: TestPool): Fleet {
    return new Fleet(this.actors, pool);
  }

  /** Its nodes have fake hosts when a daemon is being judged, and are hostless otherwise. */
  async addMachineSet(setup: HostSetup = {}): Promise<TestMachineSet> {
    await this.pool.untilRendered();
    const cloud: Cloud = {
      boot: async ({ metadata: { name }, spec: { providerID } }) => {
        if (this.actors.harness.env.roles.daemon) await this.boot(name, setup, providerID);
        else await this.pool.registerHostless(name, this.servedConfig(), providerID);
      },
      destroy: async ({ metadata: { name } }) => {
        await this.byName.get(name)?.powerOff();
        this.byName.delete(name);
      },
    };
    return TestMachineSet.create(this.actors, 'set', cloud);
  }

  /** A host with no Machine. */
  async addHost(setup: HostSetup = {}): Promise<{ host: FakeHost; node: TestNode }> {
    await this.pool.untilRendered();
    const prefix = this.pool.name === 'worker' ? '' : `${this.pool.name}-`;
    const name = `${prefix}${setup.kind ?? 'rhcos'}-${(this.added += 1)}`;
    return { host: await this.boot(name, setup), node: new TestNode(this.actors, name) };
  }

  /** Waits until the pool is Updated and its daemons have nothing left to say, and then looks at every host. */
  async untilAtRest(): Promise<void> {
    if (await this.pool.untilUpdated()) {
      await this.actors.harness.waits.settle();
      await this.pool.untilUpdated();
    }
    await this.inspectHosts();
  }

  async inspectHosts(): Promise<void> {
    for (const host of this.hosts) await host.inspect();
  }

  /** Inspects a host, and says how it differs from what the pool's MachineConfigs ask for. */
  async differencesOn(host: FakeHost): Promise<Difference[]> {
    const { recorder, history } = this.actors.harness;
    await host.inspect();
    const events = history.events.flatMap((event) => (event.type === 'host' && event.node === host.name ? event : []));
    const found = events.findLast((event) => event.found)?.found;
    const expectation = {
      asked: askedOf(recorder, this.pool.name),
      named: namedIn(history.events),
      rendered: recorder.get('MachineConfig', this.pool.facts?.target ?? ''),
      firstBoot: events.find(({ own }) => own) ?? {},
    };
    return found ? hostDifferences(expectation, found) : [];
  }

  /** Like the config server, it gives a new machine the old config until some node has shown that the new one works. */
  private servedConfig(): string {
    const { current, target, updatedMachineCount, machineCount } = this.pool.facts ?? {};
    const config = current && machineCount && !updatedMachineCount ? current : target;
    if (config) return config;
    this.actors.harness.stop('the controller rendered no config that a machine could boot from');
    throw new Error('no rendered config');
  }

  private async boot(name: string, { beforeBoot, ...options }: HostSetup, providerID?: string): Promise<FakeHost> {
    const { harness, kubelet } = this.actors;
    const roleLaunch = harness.env.roles.daemon;
    if (!roleLaunch) throw new Error('a fake host needs a scenario that judges the daemon');
    const config = await harness.client.get(machineConfigs, this.servedConfig());
    const host = new FakeHost(harness, kubelet, roleLaunch, name, config, {
      kind: roleLaunch.host.kinds[0] ?? 'rhcos',
      ...options,
    });
    this.byName.set(name, host);
    await kubelet.register({
      metadata: { name, labels: { [nodeRoleLabel('worker')]: '', [nodeRoleLabel(this.pool.name)]: '' } },
      spec: { providerID },
    });
    beforeBoot?.(host);
    await host.start();
    return host;
  }
}
