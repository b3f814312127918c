import { isAbsolute, normalize } from 'node:path';
import { SetupError, suggestion } from '../helpers/errors/setup-error.js';
import { type Role, roles, type Timing } from '../helpers/history/events.js';
import type { Plan } from '../helpers/history/saved-run.js';
import type { Kind } from '../helpers/kube/kinds.js';
import { type AnyObject, keyOf } from '../helpers/kube/objects.js';
import type { Lock } from '../helpers/scenario/stage.js';
import { Layers } from './layers.js';
import { fillDeep, placeholdersIn } from './placeholders.js';
import { durationMs, type RoleEntry } from './schema.js';
import { Variables } from './variables.js';

/** Command, env and files still hold their placeholders: they are filled once, when a process starts. */
export interface TargetRole {
  command: string[];
  env: Record<string, string>;
  files: Record<string, string>;
  timing: Timing;
  objects: AnyObject[];
  locks: Lock[];
  reportedVersion?: string;
}

/** A target file with everything worked out. It is plain data, so that it can be sent to a worker. */
export interface Target {
  name: string;
  identity: Record<string, string>;
  roles: Partial<Record<Role, TargetRole>>;
  kinds: Kind[];
  expectedFailures: Plan['target']['expectedFailures'];
  values: Record<string, string>;
  secrets: string[];
  /** The `--set` arguments that led to it, with secret values left out. */
  settings: string[];
}

export interface Defect {
  caughtBy: string;
  description: string;
}

export interface TargetRequest {
  name: string;
  set?: ReadonlyMap<string, string>;
  defect?: string;
  /** The scenario ids of each requirement, against which `expectedFailures` is checked. */
  known: ReadonlyMap<string, string[]>;
}

const defaultTiming = { settle: '2s', progress: '10s' };

const asText = (entries: object = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, String(value)]));

function resolveRole(layers: Layers, variables: Variables, role: Role, entry: RoleEntry): TargetRole | undefined {
  const path = ['roles', role];
  if (!entry.command) throw layers.error([...path, 'command'], 'is missing. Add it.');
  if (placeholdersIn(String(entry.command[0])).some((name) => variables.isUnset(name))) return undefined;
  const command = variables.command(entry.command, [...path, 'command'], true);
  variables.require({ env: entry.env, files: entry.files }, path, true);
  variables.require(entry.objects, [...path, 'objects']);
  variables.require(layers.content.objects, ['objects']);
  const outside = Object.keys(entry.files ?? {}).find((file) => isAbsolute(file) || normalize(file).startsWith('..'));
  if (outside) throw layers.error([...path, 'files', outside], 'must be a relative path inside ${folder}.');
  const { settle, progress } = { ...defaultTiming, ...layers.content.timing, ...entry.timing };
  return {
    command,
    env: asText(entry.env),
    files: entry.files ?? {},
    timing: { settleMs: durationMs(settle), progressMs: durationMs(progress) },
    objects: fillDeep([...(layers.content.objects ?? []), ...(entry.objects ?? [])], variables.values),
    locks: (entry.locks ?? []).map(({ apiVersion, kind, ...metadata }) => ({
      apiVersion,
      kind,
      key: keyOf({ metadata }),
    })),
    reportedVersion: entry.reportedVersion,
  };
}

function resolveExpectedFailures(layers: Layers, known: TargetRequest['known']): Target['expectedFailures'] {
  const entries = Object.entries(layers.content.expectedFailures ?? {}).flatMap(([id, entry]) => {
    const path = ['expectedFailures', id];
    const scenarios = known.get(id);
    if (!scenarios) throw layers.error(path, `unknown requirement. ${suggestion(id, [...known.keys()])}`);
    if (entry === null) return [];
    const expected = typeof entry === 'string' ? { reason: entry } : entry;
    const unknown = expected.scenarios?.find((scenario) => !scenarios.includes(scenario));
    if (unknown)
      throw layers.error([...path, 'scenarios'], `unknown scenario ${unknown}. ${suggestion(unknown, scenarios)}`);
    return [[id, expected] as const];
  });
  return Object.fromEntries(entries);
}

export function defectsOf(name: string): Record<string, Defect> {
  const layers = new Layers(name);
  const { defects } = layers.content;
  if (!defects)
    throw new SetupError(
      `The target ${layers.content.name} has no defects to switch on. Leave --defect out, or use --target reference.`,
    );
  const output = new Variables(layers, new Map()).output(defects, ['defects']);
  try {
    return JSON.parse(output) as Record<string, Defect>;
  } catch {
    throw layers.error(['defects'], 'the command did not print JSON.');
  }
}

export function loadTarget({ name, set = new Map(), defect, known }: TargetRequest): Target {
  const layers = new Layers(name);
  const { content } = layers;
  const variables = new Variables(layers, defect === undefined ? set : new Map([...set, ['defect', defect]]));
  const expectedFailures = resolveExpectedFailures(layers, known);
  const played = roles.flatMap((role) => {
    const entry = content.roles?.[role];
    const resolved = entry && resolveRole(layers, variables, role, entry);
    return resolved ? [[role, resolved] as const] : [];
  });
  if (played.length === 0) {
    const programs = roles.flatMap((role) => placeholdersIn(String(content.roles?.[role]?.command?.[0])));
    if (programs.length === 0) throw layers.error(['roles'], `names no role. Add one of ${roles.join(', ')}.`);
    throw new SetupError(
      `The target ${content.name} has no program to run. Name one with ${programs.map((variable) => `--set ${variable}=PATH`).join(' or ')}.`,
    );
  }
  variables.require(content.identity, ['identity']);
  return {
    name: content.name,
    identity: fillDeep(asText(content.identity), variables.values),
    roles: Object.fromEntries(played),
    kinds: (content.kinds ?? []).map(({ apiVersion, kind, plural = `${kind.toLowerCase()}s`, namespaced = false }) => ({
      apiVersion,
      kind,
      plural,
      namespaced,
    })),
    expectedFailures,
    values: variables.values,
    secrets: variables.secrets,
    settings: [...set].flatMap(([key, value]) => ['--set', `${key}=${variables.isSecret(key) ? '...' : value}`]),
  };
}
