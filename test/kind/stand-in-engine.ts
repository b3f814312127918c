import { copyFileSync, chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { ensureAssets } from '../../clusters/local/assets.js';
import { etcdFlags } from '../../clusters/local/control-plane.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { leases, nodes } from '../../helpers/kube/kinds.js';
import { applyObject } from '../../helpers/kube/apply.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { microTime } from '../../helpers/kube/objects.js';
import { freePorts } from '../../helpers/system/ports.js';
import { ProcessGroup } from '../../helpers/system/process-group.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { until } from '../support/until.js';

export const realNode = 'kind-control-plane';

async function makeCertificates(cwd) {
  const request = (name, subject, ...more) =>
    execa(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.crt`,
        '-subj',
        subject,
        ...more,
      ],
      { cwd },
    );
  const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE'];
  await request('ca', '/CN=kubernetes');
  await request('server', '/CN=kube-apiserver', ...signed, '-addext', 'subjectAltName=IP:127.0.0.1');
  await request('admin', '/O=system:masters/CN=kubernetes-admin', ...signed);
}

function adminConf(cwd, port) {
  const data = (name) => readFileSync(join(cwd, name)).toString('base64');
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [
      { name: 'kind', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': data('ca.crt') } },
    ],
    users: [
      { name: 'admin', user: { 'client-certificate-data': data('admin.crt'), 'client-key-data': data('admin.key') } },
    ],
    contexts: [{ name: 'admin@kind', context: { cluster: 'kind', user: 'admin' } }],
    'current-context': 'admin@kind',
  });
}

/** What is inside a kind node: a real API server with client certificates, all default controllers, and the scheduler. */
export async function startStandInEngine() {
  const assets = await ensureAssets(undefined, console.error);
  const beside = (name) => join(dirname(assets.apiServer), name);
  if (!existsSync(beside('kube-controller-manager'))) return undefined;
  const scratch = Scratch.create();
  const cwd = scratch.folder('engine');
  const [port] = await freePorts(1);
  await makeCertificates(cwd);
  const kubeconfig = adminConf(cwd, port);
  writeFileSync(join(cwd, 'admin.conf'), kubeconfig);
  writeFileSync(join(cwd, 'port'), String(port));
  writeFileSync(join(cwd, 'package.json'), '{"type":"module"}');
  for (const name of ['docker', 'podman']) {
    copyFileSync(new URL('docker.js', import.meta.url), join(cwd, name));
    chmodSync(join(cwd, name), 0o755);
  }

  const programs = [];
  const start = (program, flags) =>
    programs.push(new ProcessGroup(scratch, { command: [program, ...flags.trim().split(/\s+/)], cwd, env: {} }));
  start(assets.etcd, etcdFlags.join(' '));
  start(
    assets.apiServer,
    `--etcd-servers=unix://client:0 --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
     --secure-port=${port} --tls-cert-file=server.crt --tls-private-key-file=server.key --client-ca-file=ca.crt
     --authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction --service-cluster-ip-range=10.96.0.0/16
     --service-account-issuer=https://kubernetes.default.svc --service-account-key-file=ca.key
     --service-account-signing-key-file=ca.key --feature-gates=WatchList=false`,
  );
  const client = new KubeClient(await connect(kubeconfig));
  const died = Promise.race(programs.map((program) => program.exited.then(() => new Error(program.lastLines))));
  const failure = await Promise.race([died, until(() => client.send('GET', '/readyz').catch(() => false))]);
  if (failure instanceof Error) throw failure;
  const shared = '--kubeconfig=admin.conf --leader-elect=false --secure-port=0';
  start(
    beside('kube-controller-manager'),
    `${shared} --service-account-private-key-file=ca.key --root-ca-file=ca.crt --allocate-node-cidrs --cluster-cidr=10.128.0.0/11`,
  );
  start(beside('kube-scheduler'), shared);

  const status = { capacity: { pods: '110' }, conditions: [{ type: 'Ready', status: 'True' }] };
  await client.create(nodes, {
    metadata: { name: realNode, labels: { 'node-role.kubernetes.io/control-plane': '', 'kubernetes.io/os': 'linux' } },
    status,
  });
  const lease = () => ({
    metadata: { name: realNode, namespace: 'kube-node-lease' },
    spec: { renewTime: microTime() },
  });
  const heartbeat = setInterval(() => applyObject(client, lease(), leases), 10_000);

  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '');
  return {
    client,
    read,
    env: { STAND_IN: cwd, PATH: [cwd, process.env.PATH].join(delimiter) },
    async stop() {
      clearInterval(heartbeat);
      await Promise.all(programs.map((program) => program.kill()));
    },
  };
}
