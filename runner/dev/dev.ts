// `nlc dev`: one warm pool, and a round of the selection for each change of the target.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { labFor } from '../../clusters/lab.js';
import type { Plan } from '../../helpers/history/saved-run.js';
import { untilAborted } from '../../helpers/system/abort.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { isSetupTrouble, SetupError } from '../../helpers/system/setup-error.js';
import { locateTarget } from '../../targets/built-in.js';
import { Layers } from '../../targets/layers.js';
import { type Catalogue, loadCatalogue } from '../catalogue.js';
import { chooseTarget } from '../choose-target.js';
import { planFor, targetRun } from '../lab.js';
import type { Control } from '../listener.js';
import { assertFitsCluster, type DevOptions } from '../options.js';
import { scenariosToRun } from '../plan.js';
import { clusterNeeds, withWorkerPool, type WorkerPool } from '../pool/pool.js';
import { prepareOutFolder } from '../results/folder.js';
import { filesOf, statsOf } from '../target-files.js';
import { Changes } from './changes.js';
import { ManualRoles, withManual } from './manual-roles.js';
import { type DevListener, type Round, RoundPlayer } from './round.js';

const resultsFolder = 'results';

class Session {
  private readonly folder: string;
  private readonly changes: Changes;
  private readonly manual: ManualRoles;
  private readonly player: RoundPlayer;
  /** Every round makes the same choices. */
  private seed: number | undefined;
  private exitCode = 3;

  constructor(
    private readonly options: DevOptions,
    private readonly catalogue: Catalogue,
    private readonly control: Control<DevListener>,
  ) {
    this.folder = options.out ?? join(resultsFolder, 'dev');
    this.seed = options.seed;
    this.changes = new Changes([this.folder, resultsFolder]);
    this.manual = new ManualRoles(options.manual ?? [], this.folder, control.listener);
    this.player = new RoundPlayer(catalogue, this.manual, control.listener);
  }

  async run(): Promise<number> {
    const { options, catalogue, control } = this;
    this.changes.watch([locateTarget(options.target), ...(options.watch ?? [])]);
    let round: Round | undefined = this.load();
    await labFor(options).assertUsable();
    prepareOutFolder(this.folder);
    control.listener.began?.(options.once ? [] : this.changes.paths);
    const certificate = await loopbackCertificate();
    // Two scenarios cannot share the user's process, and their logs would mingle.
    const jobs = (options.manual ?? options.logs) ? 1 : options.jobs;
    try {
      await this.manual.open(certificate.cert);
      while (round) {
        const first: Round = round;
        const jobCount = scenariosToRun(catalogue, first.plan).length;
        const setup = { ...control, options: { ...options, jobs }, catalogue, certificate, jobCount, roles: [] };
        round = undefined;
        await withWorkerPool({ ...setup, runs: [first.run] }, async (pool) => (round = await this.playOn(pool, first)));
      }
    } finally {
      this.manual.close();
    }
    return options.once ? this.exitCode : 0;
  }

  /** Returns the first round that needs other clusters than these, or undefined at the end of the session. */
  private async playOn(pool: WorkerPool, first: Round): Promise<Round | undefined> {
    const needsOf = ({ run }: Round): unknown => clusterNeeds(run.target);
    for (let round: Round | undefined = first; !this.control.signal.aborted; round = this.reload()) {
      if (round && !isDeepStrictEqual(needsOf(round), needsOf(first))) return round;
      const outdated = new AbortController();
      const change = this.options.once ? undefined : this.nextChange().finally(() => outdated.abort());
      if (round) await this.play(pool, round, AbortSignal.any([outdated.signal, this.control.signal]));
      if (!change) return undefined;
      pool.keepWarm();
      if (!outdated.signal.aborted) this.control.listener.idle?.();
      const file = await change;
      if (!this.control.signal.aborted) this.control.listener.again?.(file);
    }
    return undefined;
  }

  private async play(pool: WorkerPool, round: Round, signal: AbortSignal): Promise<void> {
    try {
      this.exitCode = (await this.player.play(pool, round, signal)) ?? 3;
    } catch (error) {
      if (this.options.once) throw error;
      this.refuse(error);
    }
  }

  /** Undefined when the user asks for a round, or the session ends. */
  private async nextChange(): Promise<string | undefined> {
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, this.control.signal]);
    const asked = this.control.listener.askedAgain?.(signal) ?? untilAborted(signal);
    return Promise.race([this.changes.next(signal), asked.then(() => undefined)]).finally(() => over.abort());
  }

  private load(): Round {
    const { options, catalogue, seed } = this;
    this.changes.watch(new Layers(options.target).paths);
    const target = withManual(options.manual ?? [], chooseTarget(options, catalogue), catalogue);
    this.changes.watch(filesOf(target));
    const planned = planFor(catalogue, { ...options, seed }, target);
    const noDeadlines = options.manual !== undefined || options.deadlines === false || undefined;
    const plan: Plan = { ...planned, settings: { ...planned.settings, noDeadlines, manual: options.manual } };
    const debugging = { noDeadlines, stream: options.logs, tokens: this.manual.tokens };
    this.seed = plan.seed;
    return { plan, run: { ...targetRun(plan, target, this.folder, options), debugging } };
  }

  /** A target that is half edited or half built does not end the session. */
  private reload(): Round | undefined {
    try {
      return this.load();
    } catch (error) {
      return void this.refuse(error);
    }
  }

  private refuse(error: unknown): void {
    if (!isSetupTrouble(error)) throw error;
    this.control.listener.refused?.(error.message);
  }
}

/** Runs until the signal, and gives 0. Under `once` it gives the exit code of its one round. */
export async function develop(options: DevOptions, control: Control<DevListener>): Promise<number> {
  assertFitsCluster(options);
  const missing = options.watch?.find((path) => !statsOf(path));
  if (missing !== undefined) throw new SetupError(`--watch ${missing}: there is no such file or folder.`);
  return new Session(options, await loadCatalogue(options.suite), control).run();
}
