import type { Recording } from '../harness/recording.js';
import type { KubeClient } from '../kube/client.js';
import { machineConfigs, pools } from '../openshift/kinds.js';
import type { MachineConfig } from '../openshift/objects.js';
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
  async changeConfig(spec?: MachineConfig['spec']): Promise<void> {
    const before = this.facts?.target;
    const name = this.newConfigName();
    await this.create(machineConfigs, configObject(name, this.name, spec ?? fileSpec(`/etc/nlc/${name}`, name)));
    await this.until('a new rendered config', () => this.facts?.target !== before);
  }

  protected abstract newConfigName(): string;
}
