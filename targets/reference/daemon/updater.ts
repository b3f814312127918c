import { setTimeout as sleep } from 'node:timers/promises';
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
import { does } from '../styles.js';
import {
  applyFiles,
  differsInIdleFilesAlone,
  differsInKeysAlone,
  driftedFile,
  rollBack,
  stageOs,
  writeFiles,
} from './apply.js';
import { type Host, HostError } from './host.js';

/** Written before a reboot. Under another boot id it means that the reboot is over. */
interface Pending {
  config: string;
  bootId?: string;
  osStaged: boolean;
}

const backoffMs = 200;
const pendingPath = '/etc/machine-config-daemon/pending.json';

/** Takes its node one step further each time. All that it knows across restarts is on the node or on the disk. */
export class Updater {
  /** A rendered config never changes. */
  private readonly configs = new Map<string, MachineConfig>();
  private resting: { config: MachineConfig; drifted: string | undefined } | undefined;

  constructor(
    private readonly api: Api,
    private readonly host: Host,
    private readonly name: string,
  ) {}

  /** Whether a managed file was edited or repaired since the node last came to rest. */
  get filesHaveChanged(): boolean {
    return (
      !has('ignore-drift') && !!this.resting && driftedFile(this.host, this.resting.config) !== this.resting.drifted
    );
  }

  async reconcile(): Promise<void> {
    this.resting = undefined;
    const node = await this.api.find(nodes, this.name);
    if (!node) return;
    const facts = readAnnotations(node.metadata.annotations);
    try {
      await (facts.currentConfig ? this.update(facts) : this.join());
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      if ((facts.state !== 'Degraded' || has('retry-as-working')) && !has('retry-in-silence'))
        await this.annotate({ state: 'Degraded', reason: error.message });
      await sleep(backoffMs);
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
    if (does('join-through-working')) await this.annotate({ state: 'Working' });
    if (has('done-before-cleanup')) await this.annotate(initial);
    await this.host.removeRollback();
    if (has('move-keys-after-done')) await this.annotate(initial);
    this.host.moveSshKeys();
    await this.annotate({ ...initial, reason: '', state: has('join-as-working') ? 'Working' : 'Done' });
  }

  private async config(name: string): Promise<MachineConfig> {
    const config = this.configs.get(name) ?? (await this.api.get(machineConfigs, name));
    this.configs.set(name, config);
    return config;
  }

  private async update(facts: NodeAnnotations): Promise<void> {
    const { currentConfig = '', desiredConfig = '', state, desiredDrain, lastAppliedDrain } = facts;
    const pending = JSON.parse(this.host.read(pendingPath) ?? 'null') as Pending | null;
    const rebooted = pending !== null && pending.bootId !== this.host.bootId && pending.config !== currentConfig;
    if (rebooted && pending.osStaged) return this.finish(pending.config, facts);
    // An update that has asked for its drain runs to its end, even if the controller has changed its mind, unless it fails.
    const begun = desiredDrain?.startsWith('drain-') ? desiredDrain.slice('drain-'.length) : undefined;
    if (begun && begun !== desiredConfig && state === 'Degraded' && !has('insist-on-failed-update'))
      return this.abandon(begun, facts);
    const config = begun ?? desiredConfig;
    if (config === currentConfig) return this.rest(facts);

    const [old, next] = await Promise.all([this.config(currentConfig), this.config(config)]);
    const idle = does('update-files-without-reboot') && differsInIdleFilesAlone(old, next);
    if (!begun && (idle || differsInKeysAlone(old, next)) && !has('reboot-for-keys')) {
      if (lastAppliedDrain !== desiredDrain) return;
      await this.annotate({ state: 'Working' });
      writeFiles(this.host, old, next);
      this.host.remove(pendingPath);
      return this.annotate({ currentConfig: config, state: 'Done', reason: '' });
    }
    if (!begun) return this.annotate({ state: 'Working', desiredDrain: `drain-${config}` });
    if (has('write-files-before-drain')) writeFiles(this.host, old, next);
    if (lastAppliedDrain !== desiredDrain) return;
    if (has('retry-as-working') && state === 'Degraded') await this.annotate({ state: 'Working' });
    await this.apply(old, next, !has('reboot-twice') || rebooted);
  }

  private async apply(old: MachineConfig, next: MachineConfig, osStaged: boolean): Promise<void> {
    const { host } = this;
    try {
      const skips = has('trust-written-files') && driftedFile(host, old) && !driftedFile(host, next);
      if (!skips && !does('stage-os-first')) await applyFiles(host, old, next);
      const image = !skips && osStaged ? await stageOs(host, old, next) : undefined;
      if (does('stage-os-first')) await applyFiles(host, old, next);
      host.write(
        pendingPath,
        JSON.stringify({ config: next.metadata.name, bootId: host.bootId, osStaged } satisfies Pending),
      );
      await host.reboot(image);
    } catch (error) {
      host.remove(pendingPath);
      await rollBack(host, old, next);
      throw error;
    }
  }

  /** The node stays Degraded until it is schedulable again, or its next update starts. */
  private async abandon(failed: string, { currentConfig = '', desiredConfig }: NodeAnnotations): Promise<void> {
    await rollBack(this.host, await this.config(currentConfig), await this.config(failed));
    this.host.remove(pendingPath);
    if (desiredConfig !== currentConfig)
      return this.annotate({ state: 'Working', desiredDrain: `drain-${desiredConfig}` });
    if (has('recover-cordoned')) return this.annotate({ state: 'Done', desiredDrain: '', reason: '' });
    await this.annotate({ desiredDrain: `uncordon-${currentConfig}` });
  }

  private async rest({ currentConfig = '', state, desiredDrain, lastAppliedDrain }: NodeAnnotations): Promise<void> {
    const config = await this.config(currentConfig);
    const drifted = has('ignore-drift') ? undefined : driftedFile(this.host, config);
    this.resting = { config, drifted };
    if (drifted && state === 'Done')
      await this.annotate({ state: 'Degraded', reason: `${drifted} is not as its config has it` });
    if (!drifted && state === 'Degraded' && lastAppliedDrain === desiredDrain && !has('stay-degraded-after-repair'))
      await this.annotate({ state: 'Done', reason: '' });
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
