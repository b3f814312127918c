// The target file that `nlc init --manifests` writes.
import { basename, dirname, extname, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { ShippedObject } from '../helpers/harness/shipped/shipment.js';
import type { Role } from '../helpers/history/events.js';
import { SetupError } from '../helpers/system/setup-error.js';
import { escapePlaceholders } from './placeholders.js';
import { keyIn, ofKind, shippedIn } from './shipped/manifests.js';
import { mainContainer, specOf, workloadName, workloadsIn } from './shipped/workload.js';

const scalar = (text: string): string =>
  stringify(text, { lineWidth: 0, blockQuote: false, doubleQuotedMinMultiLineLength: Infinity }).trim();

/** Nothing in a manifest says which role it plays, so this goes by kinds and names, for the user to correct. */
function guessRoles(workloads: ShippedObject[]): Map<ShippedObject, Role> {
  const roles = new Map<ShippedObject, Role>();
  const give = (role: Role, kind: string, ...patterns: RegExp[]): void => {
    const free = ofKind(workloads, kind).filter((workload) => !roles.has(workload));
    const [found] = patterns.flatMap((pattern) => free.filter(({ object }) => pattern.test(object.metadata.name)));
    if (found) roles.set(found, role);
  };
  give('windows', 'Deployment', /windows/);
  give('controller', 'Deployment', /controller/, /^(?!.*webhook)/, /./);
  give('operator', 'Deployment', /operator/);
  give('daemon', 'DaemonSet', /daemon|agent/, /./);
  return roles;
}

function roleLines(role: Role, workload: ShippedObject, all: ShippedObject[]): string[] {
  const spec = specOf(workload);
  const { name = '', image = '' } = mainContainer(spec) ?? {};
  const others = (spec.template.spec?.containers ?? []).filter((container) => container.name !== name);
  return [
    `  ${role}:`,
    `    workload: ${scalar(workloadName(workload, all))}`,
    ...(others.length > 0 ? ['    # Only this container of the pod runs.', `    container: ${scalar(name)}`] : []),
    `    # It runs the image ${scalar(image)}, through docker, podman or skopeo. To run another:`,
    `    # image: ./${role}.tar`,
    '    # Or a program of this machine, with the arguments of the workload:',
    `    # command: [./bin/${role}]`,
  ];
}

function plainRoleLines(manifests: ShippedObject[]): string[] {
  const [account] = ofKind(manifests, 'ServiceAccount');
  return [
    '  controller:',
    '    # The manifests have no Deployment. Name your program here, or an image.',
    '    command: [./bin/controller]',
    account ? `    serviceAccount: ${scalar(keyIn(account))}` : '    # serviceAccount: NAMESPACE/NAME',
  ];
}

export function templateFromManifests(file: string, paths: string[]): string {
  const manifests = shippedIn(paths);
  if (manifests.length === 0)
    throw new SetupError(`${paths.join(' and ')} holds no object. Name YAML or JSON files, or a folder of them.`);
  const inside = paths.find((path) => resolve(file).startsWith(`${resolve(path)}/`));
  if (inside)
    throw new SetupError(
      `${file} would lie in ${inside}, and be read as a manifest. Name a file outside it, or name the manifests one by one.`,
    );
  const workloads = workloadsIn(manifests);
  const roles = guessRoles(workloads);
  const [first] = roles.keys();
  const fromFile = (path: string): string => relative(dirname(file), path).replace(/^(?!\.\.\/)/, './');
  const unused = workloads.filter((workload) => !roles.has(workload));
  return [
    "# How nlc starts your implementation. docs/shipping.md, in nlc's folder, explains these fields.",
    'version: 1',
    `name: ${scalar(first?.object.metadata.name ?? basename(file, extname(file)))}`,
    '',
    'manifests:',
    ...paths.map((path) => `  - ${scalar(escapePlaceholders(fromFile(path)))}`),
    '',
    '# The roles are guessed from names: controller, daemon, operator or windows. docs/protocol.md says what each must do.',
    'roles:',
    ...(first
      ? [...roles].flatMap(([workload, role]) => roleLines(role, workload, workloads))
      : plainRoleLines(manifests)),
    ...unused.map((workload) => `  # No role is taken from ${scalar(workloadName(workload, workloads))}.`),
    '',
    'timing:',
    '  # How long you may take to react. If you poll, make it longer than your interval.',
    '  settle: 2s',
    '  # How long you may go without progress. Make it longer than your longest back-off.',
    '  progress: 10s',
    '',
  ].join('\n');
}
