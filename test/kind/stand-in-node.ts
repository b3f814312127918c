// What is inside a kind node: a real API server, controller manager and scheduler, set up as kubeadm and kind do it.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { etcdFlags } from '../../clusters/local/control-plane.js';
import { applyObject } from '../../helpers/kube/apply.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { daemonSets, deployments, leases, nodes } from '../../helpers/kube/kinds.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { microTime } from '../../helpers/kube/objects.js';
import { ProcessGroup } from '../../helpers/system/process-group.js';
import { until } from '../support/until.js';

export const realNode = 'kind-control-plane';

export const beside = (assets, name) => join(dirname(assets.apiServer), name);

export async function makeCertificates(cwd) {
  const request = (name, subject, more = '') =>
    execa(
      'openssl',
      `req -x509 -newkey rsa:2048 -nodes -keyout ${name}.key -out ${name}.crt -subj ${subject} ${more}`
        .trim()
        .split(' '),
      { cwd },
    );
  const signed = '-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE';
  await request('ca', '/CN=kubernetes');
  await Promise.all([
    request('server', '/CN=kube-apiserver', `${signed} -addext subjectAltName=IP:127.0.0.1`),
    request('super-admin', '/O=system:masters/CN=kubernetes-super-admin', signed),
    request('admin', '/O=kubeadm:cluster-admins/CN=kubernetes-admin', signed),
  ]);
}

function kubeconfigOf(user, pki, port) {
  const data = (name) => readFileSync(join(pki, name)).toString('base64');
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [
      { name: 'kind', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': data('ca.crt') } },
    ],
    users: [
      { name: user, user: { 'client-certificate-data': data(`${user}.crt`), 'client-key-data': data(`${user}.key`) } },
    ],
    contexts: [{ name: 'admin@kind', context: { cluster: 'kind', user } }],
    'current-context': 'admin@kind',
  });
}

/** Streamed lists are on in a real cluster. They need an etcd that answers progress requests, as conda-forge's does not. */
async function streamsLists(etcd) {
  const [, minor, patch] = /Version: 3\.(\d+)\.(\d+)/.exec((await execa(etcd, ['--version'])).stdout)!.map(Number);
  return minor! > 5 || patch! >= (minor === 5 ? 13 : 31);
}

/** A workload of kube-system that tolerates every taint. */
function addOn(name) {
  const labels = { 'k8s-app': name };
  const spec = {
    containers: [{ name, image: `registry.invalid/${name}` }],
    nodeSelector: { 'kubernetes.io/os': 'linux' },
    tolerations: [{ operator: 'Exists' }],
  };
  return {
    metadata: { name, namespace: 'kube-system' },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

/** `cwd` holds the kubeadm.conf that kind wrote. The real node has no kubelet: a pod that is bound to it would have run. */
export async function startNode(assets, scratch, pki, cwd) {
  const port = readFileSync(join(cwd, 'port'), 'utf8');
  const config = parseAllDocuments(readFileSync(join(cwd, 'kubeadm.conf'), 'utf8'))
    .map((document) => document.toJS())
    .find(({ kind }) => kind === 'ClusterConfiguration');
  const extraArgs = (component) => {
    const given = config[component].extraArgs ?? {};
    const pairs = Array.isArray(given) ? given.map(({ name, value }) => [name, value]) : Object.entries(given);
    return pairs.map(([name, value]) => `--${name}=${value}`).join(' ');
  };
  for (const user of ['admin', 'super-admin']) writeFileSync(join(cwd, `${user}.conf`), kubeconfigOf(user, pki, port));

  const programs: ProcessGroup[] = [];
  const start = (program, flags) =>
    programs.push(new ProcessGroup(scratch, { command: [program, ...flags.trim().split(/\s+/)], cwd, env: {} }));
  const ready = async (probe) => {
    const died = Promise.race(programs.map((program) => program.exited.then(() => new Error(program.lastLines))));
    const failure = await Promise.race([died, until(() => probe().catch(() => false))]);
    if (failure instanceof Error) throw failure;
  };
  start(assets.etcd, etcdFlags.join(' '));
  start(
    assets.apiServer,
    `--etcd-servers=unix://client:0 --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
     --secure-port=${port} --tls-cert-file=${pki}/server.crt --tls-private-key-file=${pki}/server.key --client-ca-file=${pki}/ca.crt
     --authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction --allow-privileged=true
     --service-cluster-ip-range=${config.networking.serviceSubnet} --service-account-issuer=https://kubernetes.default.svc
     --service-account-key-file=${pki}/ca.key --service-account-signing-key-file=${pki}/ca.key
     --feature-gates=WatchList=${await streamsLists(assets.etcd)} ${extraArgs('apiServer')}`,
  );
  const client = new KubeClient(await connect(kubeconfigOf('super-admin', pki, port)));
  await ready(() => client.send('GET', '/readyz'));
  const shared = '--kubeconfig=super-admin.conf --leader-elect=false --secure-port=0';
  start(
    beside(assets, 'kube-controller-manager'),
    `${shared} --service-account-private-key-file=${pki}/ca.key --root-ca-file=${pki}/ca.crt --allocate-node-cidrs
     --cluster-cidr=${config.networking.podSubnet} ${extraArgs('controllerManager')}`,
  );
  start(beside(assets, 'kube-scheduler'), shared);

  await applyObject(client, {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: 'kubeadm:cluster-admins' },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'Group', name: 'kubeadm:cluster-admins' }],
  } as never);
  // kind takes the control plane's taint off a lone node. Without a network plugin it is never Ready.
  const status = (status) => ({ capacity: { pods: '110' }, conditions: [{ type: 'Ready', status }] });
  const labels = { 'node-role.kubernetes.io/control-plane': '', 'kubernetes.io/os': 'linux' };
  await client.create(nodes, { metadata: { name: realNode, labels }, status: status('False') });
  await client.create(daemonSets, addOn('kube-proxy'));
  await client.create(deployments, addOn('coredns'));
  await ready(() => client.send('GET', '/api/v1/namespaces/default/serviceaccounts/default'));
  const lease = () => ({
    metadata: { name: realNode, namespace: 'kube-node-lease' },
    spec: { renewTime: microTime() },
  });
  const heartbeat = setInterval(() => applyObject(client, lease(), leases).catch(() => undefined), 10_000);

  return {
    client,
    async installCni() {
      await client.create(daemonSets, addOn('kindnet'));
      await client.patch(nodes, realNode, { status: status('True') }, 'status');
    },
    async stop() {
      clearInterval(heartbeat);
      await Promise.all(programs.map((program) => program.kill()));
      client.connection.agent.destroy();
    },
  };
}
