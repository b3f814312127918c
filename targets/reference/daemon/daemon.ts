import { spawn } from 'node:child_process';
import { get } from 'node:http';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log, workQueue } from '../loop.js';
import { Host } from './host.js';
import { Updater } from './updater.js';

export interface DaemonOptions {
  node: string;
  root: string;
  kubeletHealthz: string;
}

const probeMs = 250;
const sessionStarted = 'MESSAGE_ID=8d45620c1a4348dbb17410da57c60c66';

function watchLogins(node: () => Node | undefined): void {
  spawn('journalctl', ['-b', '-f', '-o', 'cat', sessionStarted], { stdio: ['ignore', 'pipe', 'inherit'] }).stdout.on(
    'data',
    () => {
      if (!node() && has('crash-on-early-login')) throw new Error('cannot note a login: the node is not in the cache');
      log('someone has logged in');
    },
  );
}

function watchKubelet(url: string): void {
  setInterval(() => {
    get(url, (response) => response.resume()).on('error', (error) => {
      if (has('crash-on-failed-probe')) throw error;
      log(`the kubelet is not healthy: ${error.message}`);
    });
  }, probeMs);
}

export async function runDaemon(api: Api, { node, root, kubeletHealthz }: DaemonOptions): Promise<void> {
  const updater = new Updater(api, new Host(root), node);
  let cached: Node | undefined;
  process.on('SIGTERM', () => {
    const lastWords = has('degrade-on-sigterm')
      ? updater.annotate({ state: 'Degraded', reason: 'interrupted' })
      : Promise.resolve();
    void lastWords.finally(() => process.exit(0));
  });
  watchLogins(() => cached);
  watchKubelet(kubeletHealthz);
  const wake = workQueue(() => updater.reconcile());
  setInterval(() => updater.filesHaveChanged && wake(node), probeMs);
  await api.follow(
    nodes,
    (name, _, after) => {
      cached = after;
      wake(name);
    },
    { fieldSelector: `metadata.name=${node}` },
  );
}
