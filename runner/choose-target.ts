import { SetupError, suggestion } from '../helpers/system/setup-error.js';
import { defectsOf, loadTarget, type Target } from '../targets/target.js';
import { type Catalogue, judging } from './catalogue.js';
import type { RunOptions } from './options.js';

function parseSettings(settings: string[]): Map<string, string> {
  return new Map(
    settings.map((setting) => {
      const equals = setting.indexOf('=');
      if (equals < 1) throw new SetupError('--set takes KEY=VALUE, such as --set controller=./bin/controller.');
      return [setting.slice(0, equals), setting.slice(equals + 1)];
    }),
  );
}

function checkDefect(target: string, defect: string): void {
  const names = Object.keys(defectsOf(target));
  if (!names.includes(defect))
    throw new SetupError(`Unknown defect ${defect}. ${suggestion(defect, names)} nlc list --defects shows them all.`);
}

export type TargetChoice = Pick<RunOptions, 'target' | 'set' | 'defect'>;

/** For a caller that took the defect's name from the target itself. */
export function loadChosen({ target: name, set = [], defect }: TargetChoice, catalogue: Catalogue): Target {
  // A built-in target may expect failures of a suite that the user's own has replaced.
  const parts = [...(catalogue.replaced ?? []), catalogue];
  const known = new Map(
    parts.flatMap(({ requirements, scenarios }) =>
      requirements.map(({ id }) => [id, judging(scenarios, id).map((scenario) => scenario.id)]),
    ),
  );
  return loadTarget({ name, set: parseSettings(set), defect, known });
}

export function chooseTarget(choice: TargetChoice, catalogue: Catalogue): Target {
  if (choice.defect !== undefined) checkDefect(choice.target, choice.defect);
  return loadChosen(choice, catalogue);
}

let reference: Target | undefined;

/** It lends a controller to a target that has none. */
export const standIn = (): Target => (reference ??= loadTarget({ name: 'reference', known: new Map() }));
