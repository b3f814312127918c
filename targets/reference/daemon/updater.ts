import { hasStatus } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import { machineConfigs } from '../../../helpers/openshift/kinds.js';
import {
  annotations,
  initialAnnotationsPath,
  type NodeAnnotations,
  readAnnotations,
} from '../../../helpers/openshift/names.js';
import type { MachineConfig } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { type Host, HostError } from './host.js';

/** Written before a reboot. Under another boot id it means that the reboot is over. */
interface Pending {
  config: string;
  bootId?: string;
  osStaged: boolean;
}

const pendingPath = '/etc/machine-config-daemon/pending.json';

/** Takes its node one step further each time. All that it knows across restarts is on the node or on the disk. */
export class Updater {
  constructor(
    private readonly api: Api,
    private readonly host: Host,
    private readonly name: string,
  ) {}

  async reconcile(): Promise<void> {
    const node = await this.api.find(nodes, this.name);
    if (!node) return;
    const facts = readAnnotations(node.metadata.annotations);
    try {
      await (facts.currentConfig ? this.update(facts) : this.join());
    } catch (error) {
      if (error instanceof HostError && facts.state !== 'Degraded')
        await this.annotate({ state: 'Degraded', reason: error.message });
      throw error;
    }
  }

  async annotate(values: NodeAnnotations): Promise<void> {
    const patch = { metadata: { annotations: annotations(values) } };
    for (;;) {
      try {
        await this.api.write(nodes, await this.api.get(nodes, this.name), patch);
        return log(`annotated ${JSON.stringify(values)}`);
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
      }
    }
  }

  private async join(): Promise<void> {
    const initial = readAnnotations(
      JSON.parse(this.host.read(initialAnnotationsPath) ?? '{}') as Record<string, string>,
    );
    if (has('done-before-cleanup')) await this.annotate(initial);
    await this.host.removeRollback();
    if (has('move-keys-after-done')) await this.annotate(initial);
    this.host.moveSshKeys();
    await this.annotate({ ...initial, reason: '', state: has('join-as-working') ? 'Working' : 'Done' });
  }

  private async update(facts: NodeAnnotations): Promise<void> {
    const { currentConfig = '', desiredConfig = '', state, desiredDrain, lastAppliedDrain } = facts;
    const pending = JSON.parse(this.host.read(pendingPath) ?? 'null') as Pending | null;
    const rebooted = pending !== null && pending.bootId !== this.host.bootId && pending.config !== currentConfig;
    if (rebooted && pending.osStaged) return this.finish(pending.config, facts);
    // An update that has asked for its drain runs to its end, even if the controller has changed its mind.
    const config = desiredDrain?.startsWith('drain-') ? desiredDrain.slice('drain-'.length) : desiredConfig;
    if (config === currentConfig) return;

    const configs = (): Promise<[MachineConfig, MachineConfig]> =>
      Promise.all([this.api.get(machineConfigs, currentConfig), this.api.get(machineConfigs, config)]);
    if (state !== 'Working' || desiredDrain !== `drain-${config}`) {
      await this.annotate({ state: 'Working', desiredDrain: `drain-${config}` });
      return;
    }
    if (has('write-files-before-drain')) this.host.writeFiles(...(await configs()));
    if (lastAppliedDrain !== desiredDrain) return;

    const [old, next] = await configs();
    this.host.writeFiles(old, next);
    const osStaged = !has('reboot-twice') || rebooted;
    if (osStaged) await this.host.stage(old, next);
    this.host.write(pendingPath, JSON.stringify({ config, bootId: this.host.bootId, osStaged } satisfies Pending));
    await this.host.reboot();
  }

  private async finish(config: string, { desiredDrain, lastAppliedDrain }: NodeAnnotations): Promise<void> {
    const request = `uncordon-${config}`;
    if (desiredDrain !== request) {
      await this.host.removeRollback();
      return this.annotate({ state: 'Working', desiredDrain: request });
    }
    if (lastAppliedDrain !== request && !has('done-before-uncordon')) return;
    await this.annotate({ currentConfig: config, state: 'Done', reason: '' });
  }
}
