import type { Dialect } from '../helpers/dialect/dialect.js';
import { type Role, roles } from '../helpers/history/events.js';
import type { Plan } from '../helpers/history/saved-run.js';
import { clusterKind, type Kind } from '../helpers/kube/kinds.js';
import { SetupError, suggestion } from '../helpers/system/setup-error.js';
import { suiteOf } from '../helpers/verdicts/requirement.js';
import { furtherFiles } from './further-files.js';
import { kindsToDefine, resolveDialect } from './dialect.js';
import { Layers } from './layers.js';
import { fillDeep } from './placeholders.js';
import { asText, declaredSkips, handOverSkips, programVariables, resolveRole, type TargetRole } from './role.js';
import { kindsIn, loadManifests, manifestPaths } from './shipped/manifests.js';
import { assignServices } from './shipped/services.js';
import { Shipping } from './shipped/shipped-role.js';
import { Variables } from './variables.js';

/** A target file with everything worked out. It is plain data, so that it can be sent to a worker. */
export interface Target {
  name: string;
  identity: Record<string, string>;
  roles: Partial<Record<Role, TargetRole>>;
  kinds: Kind[];
  expectedFailures: Plan['target']['expectedFailures'];
  /** Requirements that do not apply by the target's own declaration, each with the reason. */
  skips: Record<string, string>;
  /** The profiles that its file claims. */
  claims?: string[];
  /** Absent when it speaks OpenShift's protocol. */
  dialect?: Dialect;
  values: Record<string, string>;
  secrets: string[];
  /** The `--set` arguments that led to it, with secret values left out. */
  settings: string[];
  /** The paths under `digests`, each by the text that the file gives for it. */
  furtherFiles?: Record<string, string>;
  /** The files and folders under `manifests`. */
  manifestPaths?: string[];
}

export interface Defect {
  caughtBy: string;
  /** A scenario that shows it. */
  shownIn?: string;
  description: string;
}

export interface TargetRequest {
  name: string;
  set?: ReadonlyMap<string, string>;
  defect?: string;
  /** The scenario ids of each requirement, against which `expectedFailures` is checked. */
  known: ReadonlyMap<string, string[]>;
}

function resolveExpectedFailures(layers: Layers, known: TargetRequest['known']): Target['expectedFailures'] {
  const entries = Object.entries(layers.content.expectedFailures ?? {}).flatMap(([id, entry]) => {
    const path = ['expectedFailures', id];
    const scenarios = known.get(id);
    if (!scenarios) {
      const ids = [...known.keys()];
      const ofOtherSuite = id.includes('/') && !ids.map(suiteOf).includes(suiteOf(id));
      const remedy = ofOtherSuite ? ' If it is your own, add --suite FILE.' : '';
      throw layers.error(path, `unknown requirement. ${suggestion(id, ids)}${remedy}`);
    }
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

/** What a target file says of an implementation that is installed on a live cluster. */
export type InstalledTarget = Pick<Target, 'name' | 'identity' | 'expectedFailures'>;

/** A file with roles is refused: its user would believe that those programs were judged. */
export function loadInstalledTarget({ name, known }: Pick<TargetRequest, 'name' | 'known'>): InstalledTarget {
  const layers = new Layers(name);
  const { content } = layers;
  if (Object.values(content.roles ?? {}).some(Boolean))
    throw new SetupError(
      '--cluster existing judges the implementation that is installed there. Leave --target out, or name a file that has an identity and expectedFailures, and no roles.',
    );
  const variables = new Variables(layers, new Map());
  variables.require(content.identity, ['identity']);
  return {
    name: content.name,
    identity: fillDeep(asText(content.identity), variables.values),
    expectedFailures: resolveExpectedFailures(layers, known),
  };
}

export function loadTarget({ name, set = new Map(), defect, known }: TargetRequest): Target {
  const layers = new Layers(name);
  const { content } = layers;
  const variables = new Variables(layers, defect === undefined ? set : new Map([...set, ['defect', defect]]));
  const expectedFailures = resolveExpectedFailures(layers, known);
  const shippedPaths = manifestPaths(layers, variables);
  const manifests = shippedPaths && loadManifests(layers, shippedPaths);
  const shipping = new Shipping(layers, variables, manifests);
  const played = roles.flatMap((role) => {
    const entry = content.roles?.[role];
    const resolved = entry && resolveRole(layers, variables, role, entry, shipping);
    return resolved ? [[role, resolved] as const] : [];
  });
  if (played.length === 0) {
    const programs = roles.flatMap((role) => programVariables(content.roles?.[role]));
    if (programs.length === 0) throw layers.error(['roles'], `names no role. Add one of ${roles.join(', ')}.`);
    throw new SetupError(
      `The target ${content.name} has no program to run. Name one with ${programs.map((variable) => `--set ${variable}=PATH`).join(' or ')}.`,
    );
  }
  variables.require(content.identity, ['identity']);
  const kinds = (content.kinds ?? []).map(({ apiVersion, kind, plural, namespaced = false }) => ({
    ...clusterKind(apiVersion, kind, plural),
    namespaced,
  }));
  assignServices(
    manifests ?? [],
    played.map(([, role]) => role),
  );
  const defined = [...kindsIn(manifests), ...kinds];
  const dialect = resolveDialect(layers, variables, defined, [...known.keys()]);
  return {
    name: content.name,
    identity: fillDeep(asText(content.identity), variables.values),
    roles: Object.fromEntries(played),
    kinds: [...kinds, ...kindsToDefine(dialect, defined)],
    expectedFailures,
    skips: { ...declaredSkips(content.roles?.daemon?.host), ...handOverSkips(played) },
    furtherFiles: furtherFiles(layers, variables),
    manifestPaths: shippedPaths,
    claims: content.claims,
    dialect,
    values: variables.values,
    secrets: variables.secrets,
    settings: [...set].flatMap(([key, value]) => ['--set', `${key}=${variables.isSecret(key) ? '...' : value}`]),
  };
}
