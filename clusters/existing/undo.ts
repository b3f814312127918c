import { setTimeout as sleep } from 'node:timers/promises';
import { type Entry, type Journal, runLabel, sameUrls } from '../../helpers/harness/live/journal.js';
import type { Timing } from '../../helpers/history/events.js';
import { seconds } from '../../helpers/history/narrate.js';
import { ignoreNotFound, type KubeClient } from '../../helpers/kube/client.js';
import { nodes } from '../../helpers/kube/kinds.js';
import type { KubeObject } from '../../helpers/kube/objects.js';
import { controllerConfigs, machineConfigs, machines, pools, proxies } from '../../helpers/openshift/kinds.js';
import {
  configRoleLabel,
  controllerConfigName,
  machineSetLabel,
  nodeRoleLabel,
  proxyName,
  readAnnotations,
} from '../../helpers/openshift/names.js';
import { ownPoolName } from '../../helpers/world/live/own-pool.js';

/** What blocks a drain goes before the Machines do, and a pool, which owns its rendered configs, after them. */
const order = [
  'ValidatingAdmissionPolicyBinding',
  'ValidatingAdmissionPolicy',
  'PodDisruptionBudget',
  'Pod',
  'proxy',
  'paused',
  'MachineSet',
  'MachineConfigPool',
  'MachineConfig',
];
const rankOf = (entry: Entry): number => order.indexOf(entry.type === 'created' ? entry.kind : entry.type);

const longestPollMs = 2000;

/** Takes back what a journal lists. Each step may be repeated. */
export class Undo {
  constructor(
    private readonly client: KubeClient,
    private readonly journal: Journal,
    private readonly timing: Timing,
    private readonly say: (line: string) => void,
  ) {}

  /** All but the run's own pool and machines. Returns what could not be undone. */
  betweenScenarios(): Promise<string[]> {
    return this.undo(this.journal.entries.filter((entry) => rankOf(entry) < order.indexOf('MachineSet')));
  }

  /** Returns what could not be undone. With nothing left, the journal goes too. */
  async everything(): Promise<string[]> {
    const problems = await this.undo(this.journal.entries);
    if (problems.length === 0) await this.journal.close();
    const leftovers = await this.leftovers();
    if (leftovers.length > 0) this.say(`Left behind, and harmless: the rendered configs ${leftovers.join(', ')}`);
    return problems;
  }

  private async undo(entries: Entry[]): Promise<string[]> {
    const problems: string[] = [];
    const pauses = entries.filter((entry) => entry.type === 'paused');
    let restored: Promise<Set<string>> | undefined;
    for (const entry of entries.toSorted((a, b) => rankOf(a) - rankOf(b))) {
      const problem =
        entry.type === 'created'
          ? await this.remove(entry)
          : entry.type === 'proxy'
            ? await this.restoreProxy()
            : await this.unpause(entry, await (restored ??= this.untilOriginalConfigs(pauses)));
      if (problem) problems.push(problem);
      else await this.journal.strike(entry);
    }
    return problems;
  }

  private async remove({ kind, path }: Extract<Entry, { type: 'created' }>): Promise<string | undefined> {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (kind === 'MachineConfigPool' && !(await this.until(async () => !(await this.hasNodes(name)))))
      return `Pool ${name} is kept, since nodes still use it.`;
    if (
      kind === 'MachineConfig' &&
      this.journal.entries.some((entry) => rankOf(entry) === order.indexOf('MachineConfigPool'))
    )
      return `MachineConfig ${name} is kept with its pool.`;
    const object = await this.client.send<KubeObject>('GET', path).catch(ignoreNotFound);
    if (object?.metadata.labels?.[runLabel] === this.journal.run) {
      await this.client
        .send('DELETE', path, { propagationPolicy: 'Background', preconditions: { uid: object.metadata.uid } })
        .catch(ignoreNotFound);
      this.say(`Deleted ${kind} ${name}`);
    }
    if (kind === 'MachineConfigPool' && name === ownPoolName(this.journal.run)) await this.removeConfigsOf(name);
    if (kind !== 'MachineSet') return undefined;
    const gone = async (): Promise<boolean> =>
      (await this.client.list(machines, { labelSelector: `${machineSetLabel}=${name}` })).items.length === 0;
    return (await this.until(gone))
      ? undefined
      : `The Machines of set ${name} were still there after ${seconds(this.timing.progressMs)}.`;
  }

  /** OpenShift's controller writes configs for every pool when it starts, and nothing owns them. */
  private async removeConfigsOf(pool: string): Promise<void> {
    const { items } = await this.client.listMetadata(machineConfigs, { labelSelector: `${configRoleLabel}=${pool}` });
    for (const { metadata } of items.filter(({ metadata }) => metadata.labels?.[runLabel] === undefined)) {
      await this.client.delete(machineConfigs, metadata.name, { preconditions: { uid: metadata.uid } });
      this.say(`Deleted MachineConfig ${metadata.name}`);
    }
  }

  private async hasNodes(pool: string): Promise<boolean> {
    return (await this.client.list(nodes)).items.some(({ metadata }) => {
      const { currentConfig, desiredConfig } = readAnnotations(metadata.annotations);
      return (
        metadata.labels?.[nodeRoleLabel(pool)] !== undefined ||
        [currentConfig, desiredConfig].some((config) => config?.startsWith(`rendered-${pool}-`))
      );
    });
  }

  private async restoreProxy(): Promise<undefined> {
    const record = await this.journal.proxyRecord();
    await this.client.update(proxies, proxyName, ({ spec }) => {
      if (!record || sameUrls(spec, record.original)) return;
      if (!record.written.some((ours) => sameUrls(spec, ours)))
        return this.say('Someone else has changed the proxy meanwhile. It is left as they set it.');
      Object.assign(spec, { httpProxy: record.original.httpProxy, httpsProxy: record.original.httpsProxy });
      this.say('Restored the proxy');
    });
    return undefined;
  }

  /**
   * The pools that have had their original config for a whole `settle`, with the proxy the same everywhere. A pool
   * also has that config while a test proxy is still on its way to it.
   */
  private async untilOriginalConfigs(pauses: Extract<Entry, { type: 'paused' }>[]): Promise<Set<string>> {
    const since = new Map<string, number>();
    const restored = (): Set<string> =>
      new Set([...since].filter(([, time]) => performance.now() - time >= this.timing.settleMs).map(([pool]) => pool));
    this.say('Waiting for the paused pools to have their original configs');
    await this.until(async () => {
      const [proxy, config, all] = await Promise.all([
        this.client.get(proxies, proxyName),
        this.client.get(controllerConfigs, controllerConfigName),
        this.client.list(pools),
      ]);
      const agreed = sameUrls(proxy.spec, proxy.status) && sameUrls(proxy.spec, config.spec.proxy);
      for (const { pool, config: original } of pauses) {
        const { spec } = all.items.find(({ metadata }) => metadata.name === pool) ?? {};
        if (spec?.paused && !(agreed && spec.configuration?.name === original)) since.delete(pool);
        else if (!since.has(pool)) since.set(pool, performance.now());
      }
      return restored().size === pauses.length;
    });
    return restored();
  }

  private async unpause(
    { pool, config }: Extract<Entry, { type: 'paused' }>,
    restored: Set<string>,
  ): Promise<string | undefined> {
    const stays = `Pool ${pool} stays paused: it does not have its original config ${config}, so unpausing would reboot its nodes. Unpause it yourself once that is what you want, or run nlc restore again.`;
    if (!restored.has(pool)) return stays;
    const after = await this.client
      .update(pools, pool, ({ spec }) => spec.paused && spec.configuration?.name === config && (spec.paused = false))
      .catch(ignoreNotFound);
    if (after?.spec.paused) return stays;
    this.say(`Unpaused pool ${pool}`);
    return undefined;
  }

  /** Rendered configs that were made since the run began, and that no pool has as its target. */
  private async leftovers(): Promise<string[]> {
    const targets = (await this.client.list(pools)).items.map(({ spec }) => spec.configuration?.name);
    return (await this.client.listMetadata(machineConfigs)).items
      .map(({ metadata }) => metadata)
      .filter(
        ({ name, creationTimestamp = '' }) =>
          name.startsWith('rendered-') && !targets.includes(name) && creationTimestamp >= this.journal.begunAt,
      )
      .map(({ name }) => name);
  }

  private async until(holds: () => Promise<boolean>): Promise<boolean> {
    const { progressMs, settleMs } = this.timing;
    const deadline = performance.now() + progressMs + settleMs;
    while (!(await holds())) {
      if (performance.now() > deadline) return false;
      await sleep(Math.min(settleMs / 10, longestPollMs));
    }
    return true;
  }
}
