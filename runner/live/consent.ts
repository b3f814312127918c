import { readFileSync } from 'node:fs';
import type { Survey } from '../../clusters/existing/survey.js';
import { sameUrls } from '../../helpers/harness/live/journal.js';
import type { MachineSet } from '../../helpers/openshift/objects.js';
import { publicKeyOf } from '../../helpers/openshift/ssh-keys.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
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

export function checkedPrivateKey({ rotateKey, allowKeyRotation }: RunOptions): string {
  if (rotateKey === undefined) {
    if (allowKeyRotation) throw new SetupError('--allow-key-rotation needs the new key. Give --rotate-key FILE.');
    return '';
  }
  let text: string;
  try {
    text = readFileSync(rotateKey, 'utf8');
  } catch (error) {
    throw new SetupError(`--rotate-key: ${messageOf(error)}`);
  }
  if (!publicKeyOf(text))
    throw new SetupError(
      `--rotate-key: ${rotateKey} is no unencrypted RSA, ECDSA or Ed25519 private key. Make one with ssh-keygen -N ''.`,
    );
  return text;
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
  const pools = cluster.pools.map(({ metadata }) => metadata.name).join(', ');
  const own = source && [
    `Clone the MachineSet ${source.metadata.name}, and run up to ${ownNodeCount + 1} new, tainted machines in a pool nlc-RUN.`,
    'Drain and reboot those machines several times, with pods, a budget and an admission policy of their own.',
  ];
  const proxy = [
    `Pause the pools ${pools}. Change the cluster-wide proxy twice, and change it back.`,
    'Each change rolls kube-apiserver, and drains and reboots every Windows node, paused or not.',
  ];
  const key = [
    'Replace the Windows private key. This is not undone, and these Machines are deleted and replaced:',
    ...cluster.windowsMachines.map(({ metadata }) => `  ${metadata.name}`),
  ];
  return [
    {
      flag: '--allow-disruption',
      given: options.allowDisruption === true,
      lines: [
        ...(own ?? []),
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
