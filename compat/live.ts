// The live scenarios and the tables about them, which each suite and requirement now holds for itself.
import type { Recording } from '../helpers/harness/recording.js';
import type { LiveTraits } from '../helpers/verdicts/requirement.js';
import type { LiveWorld } from '../helpers/world/live/world.js';
import type { LiveScenario, Scenario } from '../helpers/world/scenario.js';
import { builtInCatalogue } from '../runner/catalogue.js';
import { inTurn } from '../runner/live/plan.js';
import * as drain from '../suites/drain/live.js';
import * as proxy from '../suites/proxy/live.js';
import * as scale from '../suites/scale/live.js';
import * as windows from '../suites/windows/live.js';

type ReleasedScenario = Scenario<Omit<LiveWorld, 'recording'> & { instruments: Recording }>;

const all = new Map(
  inTurn(builtInCatalogue.liveScenarios).map((scenario): [LiveScenario, ReleasedScenario] => [
    scenario,
    { ...scenario, run: (world) => scenario.run({ ...world, recording: world.instruments }) },
  ]),
);
const released = (scenario: LiveScenario): ReleasedScenario => all.get(scenario) as ReleasedScenario;

export const liveScenarios = [...all.values()];
export const machinesJoin = released(scale.machinesJoin);
export const machinesComeAndGo = released(scale.machinesComeAndGo);
export const machinesLeave = released(scale.machinesLeave);
export const writesRefused = released(drain.writesRefused);
export const budgetBlocks = released(drain.budgetBlocks);
export const adminCordon = released(drain.adminCordon);
export const proxyChangedAndReverted = released(proxy.proxyChangedAndReverted);
export const keyRotated = released(windows.keyRotated);

const traits = builtInCatalogue.requirements.map(({ id, live = {} }): [string, LiveTraits] => [id, live]);

export const watchedLive = Object.fromEntries(
  traits.flatMap(([id, { watched }]) => (watched ? [[id, watched === true ? undefined : watched] as const] : [])),
);
export const observed = traits.flatMap(([id, live]) => (live.observed === 'judged' ? [id] : []));
export const watchedByObserve = Object.fromEntries(
  traits.flatMap(([id, live]) => (live.observed === 'watched' ? [[id, live.doubt] as const] : [])),
);
