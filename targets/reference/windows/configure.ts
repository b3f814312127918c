import { once } from 'node:events';
import { promisify } from 'node:util';
import ssh2, { type Client } from 'ssh2';
import { nodes } from '../../../helpers/kube/kinds.js';
import { machines } from '../../../helpers/openshift/kinds.js';
import { windowsAnnotation } from '../../../helpers/openshift/names.js';
import { keyHash, publicKeyOf } from '../../../helpers/openshift/ssh-keys.js';
import type { Api } from '../api.js';
import { log } from '../loop.js';
import { does } from '../styles.js';
import { addressOf } from './fleet.js';

export interface WindowsOptions {
  version: string;
  sshPort: number;
}

async function succeeds(client: Client, command: string): Promise<boolean> {
  const channel = await promisify<string, ssh2.ClientChannel>(client.exec.bind(client))(command);
  const [code] = (await once(channel.resume(), 'close')) as [number];
  return code === 0;
}

async function startKubelet(host: string, port: number, privateKey: string): Promise<void> {
  const client = new ssh2.Client().on('error', () => undefined);
  try {
    await once(client.connect({ host, port, username: 'Administrator', privateKey }).setNoDelay(), 'ready');
    const sftp = await promisify<ssh2.SFTPWrapper>(client.sftp.bind(client))();
    await new Promise<void>((resolve, reject) =>
      sftp.writeFile('C:\\k\\kubelet.conf', 'kind: KubeletConfiguration\n', (error) =>
        error ? reject(error) : resolve(),
      ),
    );
    const service = does('quote-service-names') ? '"kubelet"' : 'kubelet';
    const installed =
      (await succeeds(client, `sc.exe qc ${service}`)) ||
      (await succeeds(client, `sc.exe create ${service} binPath=C:\\k\\kubelet.exe`));
    if (!installed || !(await succeeds(client, `sc.exe start ${service}`)))
      throw new Error(`the kubelet on ${host} did not start`);
  } finally {
    client.end();
  }
}

/** Makes a node of a Machine's instance, unless it is one already. */
export async function configure(
  api: Api,
  machineKey: string,
  privateKey: string,
  { version, sshPort }: WindowsOptions,
): Promise<void> {
  const machine = await api.find(machines, machineKey);
  const [address, publicKey] = [machine && addressOf(machine), publicKeyOf(privateKey)];
  if (!machine || machine.metadata.deletionTimestamp || !address || !publicKey) return;
  const node = (await api.list(nodes)).items.find(({ spec }) => spec?.providerID === machine.spec.providerID);
  // The Node that registers wakes this Machine again.
  if (!node) return startKubelet(address, sshPort, privateKey);
  if (node.metadata.annotations?.[windowsAnnotation.version] !== undefined) return;
  await api.write(nodes, node, {
    metadata: {
      annotations: { [windowsAnnotation.version]: version, [windowsAnnotation.keyHash]: keyHash(publicKey) },
    },
  });
  log(`configured ${machineKey}`);
}
