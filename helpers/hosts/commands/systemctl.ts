import { unitFolder } from '../../openshift/ignition.js';
import { unitName, type Units } from '../units.js';
import { type Action, answer, change, type Program, reboot, refusal } from './command.js';
import { type Flags, withFlags } from './flags.js';

const everywhere = 'quiet|q no-pager no-legend no-ask-password no-block system full|l plain';
const ofQueries = 'all|a failed state= type|t= property|p= value lines|n= output|o=';
const ofFiles = 'now no-reload force|f';
const ofReboots = 'message= force|f no-wall ignore-inhibitors|i check-inhibitors=';

type Verb = (names: string[], units: Units, flags: Flags) => Action | undefined;

const lines = (texts: string[]): string => texts.map((text) => `${text}\n`).join('');

function isEnabled(names: string[], units: Units): Action {
  const missing = names.find((name) => !units.stateOf(name));
  if (missing)
    return {
      ...refusal(`Failed to get unit file state for ${missing}: No such file or directory`),
      exitCode: undefined,
    };
  const states = names.map((name) => units.stateOf(name) ?? '');
  return answer(lines(states), states.some((state) => state === 'enabled' || state === 'static') ? 0 : 1);
}

/** Nothing is done unless every unit is there. What would change nothing is a read. */
function installing(verb: string, wanted: (name: string, units: Units) => boolean): Verb {
  return (names, units, flags) => {
    const missing = names.find((name) => !units.stateOf(name));
    if (missing) return refusal(`Failed to ${verb} unit: Unit file ${missing} does not exist.`);
    const masked = names.find((name) => units.stateOf(name) === 'masked');
    if (masked && verb === 'enable')
      return refusal(`Failed to enable unit: Unit file ${units.pathOf(masked)} is masked.`);
    const unmasked = names.filter((name) => units.stateOf(name) !== 'masked');
    const enabling = unmasked.filter(
      (name) => wanted(name, units) && (verb === 'reenable' || units.needsEnabling(name)),
    );
    const disabling = unmasked.filter(
      (name) => (verb === 'reenable' || !wanted(name, units)) && units.stateOf(name) === 'enabled',
    );
    if (enabling.length + disabling.length === 0 && !flags.has('now')) return answer();
    return change(() => {
      disabling.forEach((name) => units.disable(name));
      enabling.forEach((name) => units.enable(name));
    });
  };
}

const mask: Verb = (names, units, flags) => {
  const unmasked = names.filter((name) => units.stateOf(name) !== 'masked');
  const local = unmasked.find((name) => units.pathOf(name) === `${unitFolder}/${name}`);
  if (local) return refusal(`Failed to mask unit: File ${units.pathOf(local)} already exists.`);
  return unmasked.length > 0 || flags.has('now')
    ? change(() => unmasked.forEach((name) => units.mask(name)))
    : answer();
};

const unmask: Verb = (names, units) =>
  names.some((name) => units.stateOf(name) === 'masked')
    ? change(() => names.forEach((name) => units.unmask(name)))
    : answer();

function running(verb: string): Verb {
  return (names, units) => {
    const missing = names.find((name) => !units.stateOf(name));
    if (missing) return refusal(`Failed to ${verb} ${missing}: Unit ${missing} not found.`, 5);
    const masked = names.find((name) => units.stateOf(name) === 'masked' && verb !== 'stop');
    return masked ? refusal(`Failed to ${verb} ${masked}: Unit ${masked} is masked.`) : change();
  };
}

const isActive: Verb = (names, units) => {
  const states = names.map((name) => ([undefined, 'masked'].includes(units.stateOf(name)) ? 'inactive' : 'active'));
  return answer(lines(states), states.includes('active') ? 0 : 3);
};

const cat: Verb = (names, units) => {
  const missing = names.find((name) => units.textOf(name) === undefined);
  if (missing) return refusal(`No files found for ${missing}.`);
  return answer(names.map((name) => `# ${units.pathOf(name)}\n${units.textOf(name)}`).join('\n'));
};

const listUnitFiles: Verb = (names, units, flags) => {
  if (flags.has('output') || flags.has('type') || names.some((name) => /[*?[]/.test(name))) return undefined;
  const states = flags.all('state').flatMap((list) => list.split(','));
  const rows = units.names
    .filter((name) => names.length === 0 || names.includes(name))
    .filter((name) => states.length === 0 || states.includes(units.stateOf(name) ?? ''))
    .map((name) => `${name} ${units.stateOf(name)}`);
  return answer(lines([...(flags.has('no-legend') ? [] : ['UNIT FILE STATE']), ...rows]), rows.length > 0 ? 0 : 1);
};

const withUnits = new Map<string, [known: string, act: Verb]>([
  ['is-enabled', ['', isEnabled]],
  ['is-active', ['', isActive]],
  ['cat', ['', cat]],
  ['enable', [ofFiles, installing('enable', () => true)]],
  ['reenable', [ofFiles, installing('reenable', () => true)]],
  ['disable', [ofFiles, installing('disable', () => false)]],
  ['preset', [ofFiles, installing('preset', (name, units) => units.isEnabledByPreset(name))]],
  ['mask', [ofFiles, mask]],
  ['unmask', [ofFiles, unmask]],
  ...['start', 'stop', 'restart', 'try-restart', 'reload', 'reload-or-restart'].map(
    (verb): [string, [string, Verb]] => [verb, ['', running(verb)]],
  ),
]);

/** The other verbs of systemd 252. What they would do to a host is not known here. */
const otherVerbs =
  `list-automounts list-sockets list-timers is-failed help list-dependencies try-reload-or-restart isolate
  kill clean freeze thaw set-property bind mount-image service-log-level service-log-target reset-failed preset-all link
  revert add-wants add-requires edit get-default set-default list-machines list-jobs cancel show-environment
  set-environment unset-environment import-environment daemon-reexec log-level log-target service-watchdogs
  is-system-running default rescue emergency halt poweroff kexec exit switch-root suspend hibernate hybrid-sleep
  suspend-then-hibernate check condreload condrestart condstop force-reload reload-or-try-restart`.split(/\s+/);

export const systemctl: Program = (args, { units }) =>
  withFlags(
    args,
    [everywhere, ofQueries, ofFiles, ofReboots].join(' '),
    ({ operands: [verb = 'list-units', ...words] }) => {
      const names = words.map(unitName);
      if (verb === 'reboot' || (['start', 'isolate'].includes(verb) && names.join() === 'reboot.target'))
        return withFlags(args, `${everywhere} ${ofReboots}`, () => reboot);
      if (['daemon-reload', 'list-units', 'show', 'status'].includes(verb)) return answer();
      if (verb === 'list-unit-files')
        return withFlags(args, `${everywhere} ${ofQueries}`, (flags) => listUnitFiles(names, units, flags));
      const [known, act] = withUnits.get(verb) ?? [];
      if (!act && !otherVerbs.includes(verb)) return refusal(`Unknown command verb ${verb}.`);
      return (
        act &&
        withFlags(args, `${everywhere} ${known}`, (flags) =>
          names.length > 0 ? act(names, units, flags) : refusal('Too few arguments.'),
        )
      );
    },
  );
