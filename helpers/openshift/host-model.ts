// What a host must be like, given what the administrator asked for and what it had of its own.
import type { EventOf } from '../history/events.js';
import type { HostFindings } from '../history/host-event.js';
import {
  type ConfigFacts,
  defaultMode,
  type Difference,
  fileDifferences,
  keyDifferences,
  type Named,
  osDifferences,
} from './config-model.js';
import { oldSshKeysPath, sshKeysPath, unitFolder } from './ignition.js';

export interface Expectation {
  asked: ConfigFacts;
  named: Named;
  /** The config that the node reports. It only excuses: a host may have what a controller adds of its own. */
  rendered: ConfigFacts | undefined;
  firstBoot: Pick<EventOf<'host'>, 'os' | 'own'>;
}

type Unit = NonNullable<ConfigFacts['units']>[string];

/** Undefined if the unit may be either enabled or disabled. */
function mustBeEnabled(asked: Unit | undefined, rendered: Unit | undefined, enabledByOs: boolean): boolean | undefined {
  // A unit that is not asked for is as the OS has it.
  if (!asked && !rendered) return enabledByOs;
  const isUndecided = [asked, rendered].every((unit) => unit?.enabled === undefined && !unit?.mask);
  // A drop-in does not switch off a unit of the OS.
  if (enabledByOs && isUndecided) return true;
  return asked?.enabled;
}

function unitDifferences(
  { asked, named, rendered, firstBoot: { own } }: Expectation,
  found: HostFindings,
): Difference[] {
  const ownUnits = (own?.enabled ?? []).filter((name) => !rendered?.units?.[name]);
  return [...new Set([...Object.keys(named.units ?? {}), ...ownUnits])].flatMap((subject) => {
    const unit = asked.units?.[subject];
    const state = found.masked?.includes(subject)
      ? 'masked'
      : found.enabled?.includes(subject)
        ? 'enabled'
        : 'disabled';
    const enabled = mustBeEnabled(unit, rendered?.units?.[subject], own?.enabled?.includes(subject) ?? false);
    const wanted = unit?.mask ? 'masked' : enabled === undefined ? undefined : enabled ? 'enabled' : 'disabled';
    if (wanted ? state === wanted : state !== 'masked') return [];
    return { subject, clause: 'unit', text: `has ${subject} ${state}${wanted ? `, not ${wanted}` : ''}` };
  });
}

/** What no config names must stay as it was at the first boot. */
function harm({ named, rendered, firstBoot: { own } }: Expectation, found: HostFindings): Difference[] {
  if (!own) return [];
  const paths = Object.keys(own.files).filter((path) => !(path in named.files) && !rendered?.files[path]);
  const lost = own.kernelArguments.filter((argument) => !found.kernelArguments.includes(argument));
  return [
    ...fileDifferences(own, found, paths),
    ...lost.map((subject) => ({ subject, text: `lacks the kernel argument ${subject}` })),
  ].map(({ subject, text }) => ({ subject, clause: 'harm', text: `${text}, which no config manages` }));
}

/** sshd refuses keys from a file that others can write. */
function openKeyFiles({ modes = {} }: HostFindings): Difference[] {
  return [sshKeysPath, oldSshKeysPath]
    .filter((path) => ((modes[path] ?? defaultMode) & 0o022) !== 0)
    .map((path) => ({ subject: 'keys', clause: 'mode', text: `lets others write ${path}` }));
}

function deploymentDifferences({ asked, named, rendered, firstBoot }: Expectation, found: HostFindings): Difference[] {
  if (firstBoot.os === 'rhel') return [];
  const base = named.images.includes(rendered?.image ?? '') ? undefined : rendered?.image;
  const wanted = { ...asked, image: asked.image ?? base };
  const booted = osDifferences(wanted, found, named);
  if (booted.length > 0 || !found.staged) return booted;
  return osDifferences(wanted, { ...found, ...found.staged }, named).map(({ subject, text }) => ({
    subject,
    clause: 'staged',
    text: `will boot a deployment that ${text}`,
  }));
}

export function hostDifferences(expectation: Expectation, found: HostFindings): Difference[] {
  const { asked, named } = expectation;
  const masks = (found.masked ?? []).map((name) => `${unitFolder}/${name}`);
  return [
    ...fileDifferences(
      asked,
      found,
      Object.keys(named.files).filter((path) => !masks.includes(path)),
    ),
    ...unitDifferences(expectation, found),
    ...keyDifferences(asked, found, named),
    ...openKeyFiles(found),
    ...deploymentDifferences(expectation, found),
    ...harm(expectation, found),
  ];
}
