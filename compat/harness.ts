// The harness as it was released: a `Rig`, on a `Stage` with a `cast`.
import type { RoleSet, ScenarioEnv } from '../helpers/harness/env.js';
import { Harness } from '../helpers/harness/harness.js';
import type { Header } from '../helpers/history/events.js';
import type { Connection } from '../helpers/kube/transport.js';
import * as firstStart from '../runner/jobs/first-start.js';
import * as scenario from '../runner/jobs/scenario.js';
import * as trial from '../runner/jobs/trial.js';
import './members.js';

export interface Stage extends Omit<ScenarioEnv, 'roles'> {
  cast: RoleSet;
}

/** It follows later changes of the stage. Its fields are its own, so that a copy of it has them too. */
function envOf(stage: Stage): ScenarioEnv {
  const fields = Object.keys(stage).map((name): [string, PropertyDescriptor] => [
    name,
    { enumerable: true, get: () => stage[name as keyof Stage] },
  ]);
  return Object.create(stage, {
    ...Object.fromEntries(fields),
    roles: { enumerable: true, get: () => stage.cast },
  }) as ScenarioEnv;
}

export class Rig extends Harness {
  declare readonly stage: Stage;
  declare readonly proxy: Harness['apiProxy'];

  constructor(stage: Stage, connection: Connection, header: Header, announce: (goal: string) => void) {
    super(envOf(stage), connection, header, announce);
  }
}

type Staged<A extends unknown[]> = { [I in keyof A]: A[I] extends ScenarioEnv ? Stage : A[I] };

function takingStage<A extends unknown[], R>(position: number, call: (...args: A) => R): (...args: Staged<A>) => R {
  return (...args) => call(...(args.with(position, envOf(args[position] as Stage)) as A));
}

export const headerFor = takingStage(2, scenario.headerFor);
export const runStory = takingStage(2, scenario.playInLab);
export const runScenario = takingStage(1, scenario.runScenario);
export const runTrial = takingStage(1, trial.runTrial);
export const tryFirstStart = takingStage(1, firstStart.tryFirstStart);
