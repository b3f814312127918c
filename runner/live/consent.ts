import { whatIsSpecial } from '../../clusters/existing/source-set.js';
import type { Survey } from '../../clusters/existing/survey.js';
import { sameUrls } from '../../helpers/harness/live/journal.js';
import { imageAnnotation } from '../../helpers/openshift/names.js';
import type { MachineSet } from '../../helpers/openshift/objects.js';
import { isCustomPool } from '../../helpers/openshift/pools.js';
import { platformOf, sizeOf } from '../../helpers/openshift/provider-spec.js';
import { publicKeyOf } from '../../helpers/openshift/ssh-keys.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { readUserFile } from '../../helpers/system/user-file.js';
import { ownNodeCount } from '../../helpers/world/live/own-pool.js';
import type { LiveScenario } from '../../helpers/world/scenario.js';
import { builtInCatalogue } from '../catalogue.js';
import type { Effect } from '../listener.js';
import type { RunOptions } from '../options.js';

export function checkedProxyUrls({ proxyUrl = [], allowProxyChange }: RunOptions, { proxy }: Survey): string[] {
  if (proxyUrl.length === 0 && !allowProxyChange) return [];
  if (new Set(proxyUrl).size !== 2 || proxyUrl.length !== 2)
    throw new SetupError('The proxy scenario needs two different working proxies. Give --proxy-url twice.');
  if (!proxyUrl.every((url) => url.startsWith('http://') && URL.canParse(url)))
    throw new SetupError('Each --proxy-url must be a URL that starts with http://.');
  if (proxyUrl.some((url) => sameUrls(proxy?.spec, { httpProxy: url, httpsProxy: url })))
    throw new SetupError('One --proxy-url is the proxy that the cluster has already. Name another.');
  if (proxy?.spec.noProxy && !proxy.spec.httpProxy && !proxy.spec.httpsProxy)
    throw new SetupError(
      "The cluster's Proxy has noProxy alone, which is invalid, so a revert would not take effect. Repair it first.",
    );
  return proxyUrl;
}

const keyRemedies: [RegExp, string][] = [
  [/^PuTTY-User-Key-File/, 'Convert it with puttygen FILE -O private-openssh -o NEW.'],
  [/^(ssh-|ecdsa-|-+ ?BEGIN [A-Z2 ]*PUBLIC KEY)/m, 'This is a public key. Name the private one.'],
  // The second is the cipher's name, aes, at the start of an OpenSSH key.
  [
    /ENCRYPTED|^b3BlbnNzaC1rZXktdjEAAAAA.mFlc/m,
    "It has a passphrase. Remove that from a copy with ssh-keygen -p -N '' -f COPY.",
  ],
  [/BEGIN EC PARAMETERS/, 'The operator reads only the first block. Remove the block EC PARAMETERS.'],
];

const remedyFor = (key: string): string =>
  keyRemedies.find(([sign]) => sign.test(key))?.[1] ?? "Make one with ssh-keygen -N ''.";

export function checkedPrivateKey({ rotateKey, allowKeyRotation, templateHasKey }: RunOptions): string {
  if (rotateKey === undefined) {
    if (allowKeyRotation) throw new SetupError('--allow-key-rotation needs the new key. Give --rotate-key FILE.');
    if (templateHasKey) throw new SetupError('--template-has-key needs the new key. Give --rotate-key FILE.');
    return '';
  }
  let text: string;
  try {
    text = readUserFile(rotateKey, { noun: 'a key', remedy: 'Name a private key.', mayBeStream: true });
  } catch (error) {
    throw new SetupError(`--rotate-key: ${messageOf(error)}`);
  }
  if (!/^(ssh-rsa|ssh-ed25519|ecdsa-)/.test(publicKeyOf(text) ?? ''))
    throw new SetupError(
      `--rotate-key: ${rotateKey} is no unencrypted RSA, ECDSA or Ed25519 private key in a PEM block, as the operator needs it. ${remedyFor(text)}`,
    );
  return text;
}

function costsOfOwnPool(cluster: Survey, source: MachineSet): string[] {
  const { spec } = source.spec.template;
  const [most, size, special] = [ownNodeCount + 1, sizeOf(spec), whatIsSpecial(cluster, source)];
  return [
    `Clone the MachineSet ${source.metadata.name}, and run up to ${most} new, tainted machines in a pool nlc-RUN.`,
    platformOf(spec) === 'BareMetal'
      ? `That provisions up to ${most} spare BareMetalHosts, and wipes their disks.`
      : `They${size ? `, of type ${size},` : ''} use your quota and are billed until the run is undone, which can take hours.`,
    ...(special.length > 0 ? [`Mind that this set ${special.join(' and ')}.`] : []),
    'Your DaemonSets that tolerate every taint run on them, and your alerts will see them go down.',
    `Drain and reboot those machines several times, with pods${cluster.servesAdmissionPolicies ? ', budgets and admission policies' : ' and budgets'} of their own.`,
    "If that pool goes Degraded, the cluster's machine-config operator waits for it until the run is undone.",
  ];
}

function costsOfProxyChange({ pools, nodes }: Survey): string[] {
  const names = pools.map(({ metadata }) => metadata.name);
  const custom = names.filter(isCustomPool);
  const layered = nodes.some(({ metadata }) => metadata.annotations?.[imageAnnotation.desiredImage]);
  return [
    `Pause the pools ${names.join(', ')}. Change the cluster-wide proxy twice, and change it back.`,
    'Each change rolls kube-apiserver, and drains and reboots every Windows node, paused or not.',
    'It also restarts the operators that use the proxy, and sends their traffic through your two. If one does not work, they cannot reach the cloud.',
    "The proxies' passwords reach pod specs, and rendered configs that stay behind.",
    'The ClusterOperator machine-config is Degraded meanwhile, which raises alerts.',
    'A pool that does not get its original config back stays paused, since unpausing would reboot its nodes.',
    ...(custom.length > 0
      ? [
          `That can happen to ${custom.join(', ')}: a controller that restarts writes kubelet configs for each pool that has none.`,
        ]
      : []),
    ...(layered ? ['A pool that builds its own image may build and push one for each change.'] : []),
  ];
}

function costsOfKeyRotation({ windowsMachines }: Survey): string[] {
  return [
    'Replace the Windows private key. This is not undone, and these Machines are deleted and replaced:',
    ...windowsMachines.map(({ metadata }) => `  ${metadata.name}`),
    'Their pods are evicted and their disks are lost. Each set is a node short meanwhile, so a set of one has none.',
    'nlc keeps no copy of the old key. Keep it yourself: nothing else opens the old Machines if a replacement fails.',
  ];
}

/** What the scenarios would do to the cluster, under the flag that consents to each part. */
export function effectsOf(
  scenarios: LiveScenario[],
  options: RunOptions,
  cluster: Survey,
  source: MachineSet | undefined,
): Effect[] {
  const asks = (consent: LiveScenario['consent']): boolean =>
    scenarios.some((scenario) => scenario.consent === consent);
  const [proxy, key] = [costsOfProxyChange(cluster), costsOfKeyRotation(cluster)];
  return [
    {
      flag: '--allow-disruption',
      given: options.allowDisruption === true,
      lines: [
        'Try each kind of change as a dry run first, and stop if the cluster refuses one.',
        ...(source ? costsOfOwnPool(cluster, source) : []),
        ...scenarios
          .filter((scenario) => !builtInCatalogue.liveScenarios.includes(scenario))
          .map(({ id }) => `Play your own scenario ${id}. What it writes past the journal is not undone.`),
        'Keep a Lease and a journal in the namespace default, and undo all that the journal lists at the end.',
      ],
    },
    ...(asks('proxy')
      ? [{ flag: '--allow-proxy-change', given: options.allowProxyChange === true, lines: proxy }]
      : []),
    ...(asks('key') ? [{ flag: '--allow-key-rotation', given: options.allowKeyRotation === true, lines: key }] : []),
  ];
}
