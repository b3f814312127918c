import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pRetry from 'p-retry';
import { KubeClient } from '../../helpers/kube/client.js';
import { connect, type Endpoint, kubeconfigFor } from '../../helpers/kube/kubeconfig.js';
import type { Certificate } from '../../helpers/system/certificate.js';
import { poll } from '../../helpers/system/poll.js';
import { freePorts } from '../../helpers/system/ports.js';
import { describeExit, ProcessGroup } from '../../helpers/system/process-group.js';
import { removeTree, type Scratch } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import type { Assets } from './assets.js';

export interface ControlPlane {
  kubeconfig: string;
  /** For another user, whose requests alone go to the audit log. */
  visitorKubeconfig: string;
  /** For the user `reader`, who may do only what RBAC allows. It needs `lifelike`. */
  readerEndpoint: Endpoint;
  client: KubeClient;
  /** Whether the API server is up and ready. */
  readonly serving: boolean;
  /** Kills the API server, and resolves when a new one is ready. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export interface PlaneOptions {
  /** RBAC is on, and etcd reports its progress to quiet watches as often as OpenShift's does. */
  lifelike?: boolean;
  /** RBAC is on. It adds to the time of a boot, so only a target with a service account gets it. */
  authorizes?: boolean;
}

const bootMs = 120_000;

// etcd listens on sockets in a private folder: on a port it would let any local user in, past the API server.
export const etcdFlags = [
  '--data-dir=etcd',
  '--listen-client-urls=unix://client:0',
  '--advertise-client-urls=unix://client:0',
  '--listen-peer-urls=unix://peer:0',
  '--initial-advertise-peer-urls=unix://peer:0',
  '--initial-cluster=default=unix://peer:0',
  // A lone member elects itself after one beat. More frequent beats would only cost CPU time.
  '--heartbeat-interval=100',
  '--election-timeout=500',
  '--unsafe-no-fsync',
];

/**
 * A list of namespaces is how the harness reads the cluster's version. From etcd 3.4.31 on it would come from the watch
 * cache, which catches up with other kinds only every 100 ms.
 */
export const uncachedKinds = 'namespaces#0';

const apiServerFlags = [
  '--etcd-servers=unix://client:0',
  '--bind-address=127.0.0.1',
  '--advertise-address=127.0.0.1',
  '--endpoint-reconciler-type=none',
  '--service-cluster-ip-range=172.30.0.0/16',
  '--tls-cert-file=tls.crt',
  '--tls-private-key-file=tls.key',
  '--token-auth-file=tokens.csv',
  '--anonymous-auth=false',
  '--service-account-issuer=https://kubernetes.default.svc',
  '--service-account-key-file=tls.key',
  '--service-account-signing-key-file=tls.key',
  '--allow-privileged=true',
  // These rely on controllers that do not run here.
  '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,Priority',
  '--enable-priority-and-fairness=false',
  // Streamed lists need progress requests, which etcd 3.4 lacks.
  '--feature-gates=WatchList=false',
  '--profiling=false',
  `--watch-cache-sizes=${uncachedKinds}`,
];

// Half as many garbage collections save a fifth of the CPU time, for about 100 MB more.
const goEnvironment = { GOGC: '200' };

const auditPolicy = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [{ level: 'Metadata', users: ['visitor', 'reader'] }],
};

async function boot(
  assets: Assets,
  scratch: Scratch,
  certificate: Certificate,
  auditLog: string | undefined,
  { lifelike, authorizes }: PlaneOptions,
): Promise<ControlPlane> {
  const cwd = scratch.folder('cluster');
  const [token = '', visitorToken = '', readerToken = ''] = [1, 2, 3].map(() => randomBytes(24).toString('hex'));
  const [port] = await freePorts(1);
  writeFileSync(join(cwd, 'tls.crt'), certificate.cert);
  writeFileSync(join(cwd, 'tls.key'), certificate.key);
  writeFileSync(
    join(cwd, 'tokens.csv'),
    `${token},nlc,nlc,system:masters\n${visitorToken},visitor,visitor,system:masters\n${readerToken},reader,reader\n`,
  );
  writeFileSync(join(cwd, 'audit.json'), JSON.stringify(auditPolicy));
  const auditFlags = auditLog ? ['--audit-policy-file=audit.json', `--audit-log-path=${auditLog}`] : [];

  // As a variable, since a flag that a version of etcd does not know would stop it.
  const env = { ...goEnvironment, ...(lifelike && { ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL: '5s' }) };
  const ownFlags = [
    ...auditFlags,
    ...(authorizes || lifelike ? ['--authorization-mode=Node,RBAC'] : []),
    `--secure-port=${port}`,
  ];
  const start = (command: string[], own = {}): ProcessGroup =>
    new ProcessGroup(scratch, { command, cwd, env: { ...env, ...own } });
  const startApiServer = (): ProcessGroup => start([assets.apiServer, ...apiServerFlags, ...ownFlags]);
  // etcd has little to do side by side, and its idle threads would spin.
  const programs = {
    etcd: start([assets.etcd, ...etcdFlags], { GOMAXPROCS: '1' }),
    'kube-apiserver': startApiServer(),
  };
  const endpoint = { server: `https://127.0.0.1:${port}`, ca: certificate.cert };
  const kubeconfig = kubeconfigFor({ ...endpoint, token });
  const client = new KubeClient(await connect(kubeconfig));
  let serving = false;
  const stop = async (): Promise<void> => {
    serving = false;
    client.connection.agent.destroy();
    await Promise.all(Object.values(programs).map((program) => program.kill()));
    removeTree(cwd);
  };

  const died = new AbortController();
  const replaced = new WeakSet<ProcessGroup>();
  const watchOver = (name: keyof typeof programs, program = programs[name]): void =>
    void program.exited.then((exit) => {
      if (replaced.has(program)) return;
      const death = `${name} exited with ${describeExit(exit)}`;
      died.abort(new Error(`${death}:\n${program.lastLines}`));
      if (!serving) return;
      serving = false;
      console.error(`warning: ${death}. The scenario on this control plane will be inconclusive.`);
      // Without etcd the API server lets each request hang until it times out.
      for (const other of Object.values(programs)) other.signal('SIGKILL');
    });
  const untilReady = async (): Promise<void> => {
    await poll(() => client.send('GET', '/readyz'), { everyMs: 50, forMs: bootMs, signal: died.signal });
    serving = true;
  };
  const restart = async (): Promise<void> => {
    serving = false;
    replaced.add(programs['kube-apiserver']);
    await programs['kube-apiserver'].kill();
    programs['kube-apiserver'] = startApiServer();
    watchOver('kube-apiserver');
    await untilReady();
  };
  watchOver('etcd');
  watchOver('kube-apiserver');
  try {
    await untilReady();
    return {
      kubeconfig,
      visitorKubeconfig: kubeconfigFor({ ...endpoint, token: visitorToken }),
      readerEndpoint: { ...endpoint, token: readerToken },
      client,
      get serving() {
        return serving;
      },
      restart,
      stop,
    };
  } catch (error) {
    await stop();
    throw new SetupError(
      `The local control plane did not start: ${messageOf(error)}\nnlc doctor shows which programs are used.`,
    );
  }
}

/** A bare etcd and kube-apiserver. */
export function startControlPlane(
  assets: Assets,
  scratch: Scratch,
  certificate: Certificate,
  auditLog?: string,
  options: PlaneOptions = {},
): Promise<ControlPlane> {
  // Another program can take the port between choosing and binding it.
  const shouldRetry = ({ error }: { error: Error }): boolean => error.message.includes('address already in use');
  return pRetry(() => boot(assets, scratch, certificate, auditLog, options), {
    retries: 3,
    minTimeout: 0,
    shouldRetry,
  });
}
