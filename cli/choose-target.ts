import { SetupError, suggestion } from '../helpers/errors/setup-error.js';
import { requirements, scenarios } from '../suites/catalogue.js';
import { defectsOf, loadTarget, type Target } from '../targets/target.js';
import type { RunOptions } from './options.js';

export const scenariosOf = (id: string): typeof scenarios =>
  scenarios.filter(({ judges }) => judges.some((judged) => judged.id === id));

const known = new Map(requirements.map(({ id }) => [id, scenariosOf(id).map((scenario) => scenario.id)]));

function parseSettings(settings: string[]): Map<string, string> {
  return new Map(
    settings.map((setting) => {
      const equals = setting.indexOf('=');
      if (equals < 1) throw new SetupError('--set takes KEY=VALUE, such as --set controller=./bin/controller.');
      return [setting.slice(0, equals), setting.slice(equals + 1)];
    }),
  );
}

export function checkDefect(target: string, defect: string): void {
  const names = Object.keys(defectsOf(target));
  if (!names.includes(defect))
    throw new SetupError(`Unknown defect ${defect}. ${suggestion(defect, names)} nlc list --defects shows them all.`);
}

export function chooseTarget({
  target: name,
  set = [],
  defect,
}: Pick<RunOptions, 'target' | 'set' | 'defect'>): Target {
  return loadTarget({ name, set: parseSettings(set), defect, known });
}
