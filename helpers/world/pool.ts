import type { Recording } from '../harness/recording.js';
import type { KubeClient } from '../kube/client.js';
import { type Difference, namedIn, targetDifferences } from '../openshift/config-model.js';
import { machineConfigs, pools } from '../openshift/kinds.js';
import { configRoleLabel } from '../openshift/names.js';
import type { MachineConfig } from '../openshift/objects.js';
import { nodeShortfall } from '../openshift/pools.js';
import { configObject, fileSpec } from './baseline.js';
import type { Create } from './chores.js';
import { PoolView } from './pool-view.js';

/** What an administrator does to a pool, in the lab and on a live cluster alike. */
export abstract class Pool extends PoolView {
  protected readonly admin: KubeClient;
  protected abstract readonly create: Create;

  constructor(recording: Recording, name: string) {
    super(recording, name);
    this.admin = recording.as('admin');
  }

  async setMaxUnavailable(maxUnavailable: number | `${number}%`): Promise<void> {
    await this.admin.patch(pools, this.name, { spec: { maxUnavailable } });
  }

  /** Also waits until the pool's status shows that the target has seen the pause. */
  async pause(): Promise<void> {
    await this.admin.patch(pools, this.name, { spec: { paused: true } });
    await this.until('a status that knows of the pause', () => this.observed);
  }

  async unpause(): Promise<void> {
    await this.admin.patch(pools, this.name, { spec: { paused: false } });
  }

  /** Adds a MachineConfig, a new file by default, and waits until the pool has a new rendered config. */
  async changeConfig(spec?: MachineConfig['spec'], shortName?: string): Promise<void> {
    const before = this.facts?.target;
    const name = shortName ? this.configName(shortName) : this.newConfigName();
    await this.create(machineConfigs, configObject(name, this.name, spec ?? fileSpec(`/etc/nlc/${name}`, name)));
    await this.until('a new rendered config', () => this.facts?.target !== before);
  }

  /** Adds a MachineConfig, or replaces its spec. They are merged in the order of their short names. */
  async putConfig(shortName: string, spec: MachineConfig['spec']): Promise<void> {
    const config = configObject(this.configName(shortName), this.name, spec);
    const { name } = config.metadata;
    if (!this.recording.recorder.get('MachineConfig', name)) await this.create(machineConfigs, config);
    else await this.admin.update(machineConfigs, name, (old) => (old.spec = config.spec));
  }

  async moveConfig(shortName: string, to: Pool): Promise<void> {
    await this.admin.patch(machineConfigs, this.configName(shortName), {
      metadata: { labels: { [configRoleLabel]: to.name } },
    });
  }

  async removeConfig(shortName: string): Promise<void> {
    const { recorder, waits } = this.recording;
    const name = this.configName(shortName);
    await this.admin.delete(machineConfigs, name);
    await waits.forHarness(
      `the deletion of ${name}`,
      () => !recorder.get('MachineConfig', name) || 'it is still there',
    );
  }

  /** How its target differs from what its MachineConfigs ask for. */
  get differences(): Difference[] {
    return targetDifferences(this.recording.recorder, this.name, namedIn(this.recording.history.events));
  }

  untilFollowed(): Promise<boolean> {
    const goal = `a target of pool ${this.name} with all that is asked for`;
    return this.recording.waits.until(goal, () => this.differences.map(({ text }) => `it ${text}`)[0] ?? true);
  }

  /** Waits until its nodes are Done on its target and schedulable, whatever its status says. */
  untilNodesAtRest(): Promise<boolean> {
    return this.until('nodes at rest', () =>
      this.members.every(([name, node]) => !nodeShortfall(name, node, this.facts?.target)),
    );
  }

  protected abstract newConfigName(): string;

  private configName(shortName: string): string {
    return `90-nlc-${this.name}-${shortName}`;
  }
}
