import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKey } from '../../helpers/hosts/windows/generate-key.js';
import { hasStatus, KubeClient } from '../../helpers/kube/client.js';
import { collectionPath, configMaps, crds, nodes } from '../../helpers/kube/kinds.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { Mirror } from '../../helpers/kube/mirror.js';
import { openRequest, readBody } from '../../helpers/kube/transport.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';
import { until } from '../support/until.js';

export const password = 'hunter2-of-the-proxy';
export const quick = ['--settle', '700ms', '--progress', '12s'];
export const proxyFlags = [
  '--proxy-url',
  `http://user:${password}@one.invalid:3128`,
  '--proxy-url',
  'http://two.invalid:3128',
];

export const newKeyFile = () => join(folderWith({ key: generateKey('ed25519') }), 'key');

/** As an upgrade does. The server then ends all watches on the kind, and forgets its past changes. */
export async function editCrd(client, kind) {
  const { resourceVersion } = (await client.list(kind, { limit: '1' })).metadata;
  const path = `${collectionPath(kind)}?watch=true&resourceVersion=${resourceVersion}`;
  const watch = await openRequest(client.connection, { method: 'GET', path, idleMs: 0 });
  await client.update(crds, `${kind.plural}.${kind.apiVersion.split('/')[0]}`, ({ spec }) => {
    spec.versions[0].schema.openAPIV3Schema.description = `edited after ${resourceVersion}`;
  });
  await readBody(watch);
  await until(() => client.list(kind, { resourceVersion: '0' }).catch(() => undefined));
}

/** A command that goes on running, and what it has printed. */
export function started(args, options = {}) {
  const process = nlc(args, options);
  let output = '';
  process.all.on('data', (chunk) => (output += chunk));
  const printed = (pattern) =>
    until(() => {
      if (!pattern.test(output) && process.exitCode !== null) throw new Error(`it ended first:\n${output}`);
      return pattern.exec(output);
    });
  return { process, printed };
}

/** `nlc up`, with a client of the test's own, and every node that was ever seen cordoned. */
export async function startPlayground(...args) {
  const auditLog = join(newFolder(), 'audit.log');
  const { process, printed } = started(['up', '--audit-log', auditLog, ...args]);
  const [, kubeconfig] = await printed(/export KUBECONFIG=(\S+)\n/);
  void process.then(({ exitCode, all }) => exitCode !== 0 && console.error(`nlc up broke:\n${all}`));
  const connection = await connect(readFileSync(kubeconfig, 'utf8'));
  const credentials = async () => ({ ...(await connection.credentials()), 'user-agent': 'the-test' });
  const client = new KubeClient({ ...connection, credentials, patienceMs: args.includes('--awkward') ? 60_000 : 0 });
  const disturbed = new Set();
  const mirror = new Mirror(client, nodes, {
    changed: ({ metadata, spec }) => spec?.unschedulable && disturbed.add(metadata.name),
  });
  await mirror.start();
  return {
    client,
    kubeconfig,
    disturbed,
    readerKubeconfig: args.includes('--awkward') && (await printed(/only read: --kubeconfig (\S+)\n/))[1],
    /** One of the mishaps of `--awkward`. */
    async cause(name) {
      // A restart can cut the reply off, and the request is then sent again.
      await client.create(configMaps, { metadata: { name, namespace: 'default' } }).catch((error) => {
        if (!hasStatus(error, 409)) throw error;
      });
      await until(async () => !(await client.find(configMaps, `default/${name}`)));
    },
    certify: (...flags) => ['run', '--cluster', 'existing', '--kubeconfig', kubeconfig, ...quick, ...flags],
    /** What nlc has asked of the API server. */
    audit: () =>
      readFileSync(auditLog, 'utf8')
        .split('\n')
        .slice(0, -1)
        // A restart may kill the server in mid-write. Its successor then goes on in the same line.
        .map((line) => JSON.parse(line.slice(line.lastIndexOf('{"kind":"Event"'))))
        .filter(({ userAgent }) => userAgent !== 'the-test'),
    /** The changes that nlc asks for while `work` runs. */
    async writesOf(work) {
      const before = this.audit().length;
      const result = await work();
      const writes = this.audit()
        .slice(before)
        .filter(
          ({ verb, requestURI }) =>
            !['get', 'list', 'watch'].includes(verb) && !/dryRun=All|accessreviews/.test(requestURI),
        );
      return { ...result, writes };
    },
    async stop() {
      mirror.stop();
      process.kill('SIGTERM');
      await process;
    },
  };
}
