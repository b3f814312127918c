import { createServer, type Socket } from 'node:net';
import type { Kubelet } from '../../actors/kubelet.js';
import type { Cloud } from '../../actors/machine-api/machine-controller.js';
import { reconciler } from '../../actors/reconciler.js';
import { Gates } from '../../faults/gates.js';
import type { RoleLaunch } from '../../harness/env.js';
import type { Harness } from '../../harness/harness.js';
import type { Surroundings } from '../../harness/role-runtime.js';
import { ignoreNotFound } from '../../kube/client.js';
import { nodes, secrets } from '../../kube/kinds.js';
import { type Address, keyOf, type Labels } from '../../kube/objects.js';
import { machines } from '../../openshift/kinds.js';
import { osLabel, userDataSecret, windowsAnnotation } from '../../openshift/names.js';
import type { Machine } from '../../openshift/objects.js';
import { keyHash, publicKeysIn, secretText, userDataField } from '../../openshift/ssh-keys.js';
import { listenOnLoopback } from '../../system/ports.js';
import { HostRecord } from '../host-record.js';
import { type Reply, WindowsShell } from './shell.js';
import { SshHost } from './ssh-host.js';

interface Instance {
  address: string;
  /** The public keys in the user data that it booted from. */
  keys: string[];
  ssh?: SshHost;
  copies?: Reply['copies'];
}

const sshPort = 22;

/** Windows instances. One arrives already configured, unless `bareInstances` is on: then it waits for SSH. */
export class WindowsCloud implements Cloud {
  bareInstances = false;
  /** An instance that is held here has a Running Machine, and a Node that is not configured yet. */
  readonly configuring: Gates;
  /** An instance that is held here refuses every key. */
  readonly booting: Gates;
  private readonly instances = new Map<string, Instance>();
  private readonly copy: (name: string) => void;
  private created = 0;

  constructor(
    private readonly harness: Harness,
    private readonly kubelet: Kubelet,
    private readonly roleLaunch: RoleLaunch,
  ) {
    this.configuring = new Gates(harness);
    this.booting = new Gates(harness);
    this.copy = reconciler(harness, (name) => this.copyAnnotation(name));
    harness.recorder.on(nodes, ({ metadata }) => this.copy(metadata.name));
    harness.onClose(() => this.instances.forEach(({ ssh }) => ssh?.stop()));
  }

  /** How the operator reaches the hosts: at port 22 in a sandbox, and otherwise at `${sshPort}`. */
  async surroundings(): Promise<Surroundings> {
    if (this.roleLaunch.sandbox)
      return { bridges: { [sshPort]: (socket) => this.route(socket) }, variables: { sshPort: String(sshPort) } };
    const server = createServer((socket) => this.route(socket));
    this.harness.onClose(() => server.close());
    return { variables: { sshPort: String(await listenOnLoopback(server)) } };
  }

  async create(machine: Machine): Promise<Address[]> {
    const { name } = machine.metadata;
    const keys = publicKeysIn(secretText(await this.harness.client.find(secrets, userDataSecret), userDataField));
    // Outside a sandbox only 127.0.0.1 is sure to exist, which is enough for one bare instance at a time.
    const address = this.bareInstances && !this.roleLaunch.sandbox ? '127.0.0.1' : `127.0.1.${(this.created += 1)}`;
    const instance: Instance = { address, keys };
    this.instances.set(name, instance);
    const record = new HostRecord(this.harness, name);
    record.note({
      what: 'boot',
      detail: `created from user data with key ${keys.map((key) => keyHash(key).slice(0, 12)).join(', ') || '(none)'}`,
    });
    // An operator dials any address that it sees, so a configured instance shows none before its Node does.
    if (!this.bareInstances) return [];
    const shell = new WindowsShell(this.roleLaunch.windows.commands);
    const run = (command: string): Promise<Reply> => this.carryOut(name, instance, shell.run(command));
    const { history, requests } = this.harness;
    instance.ssh = new SshHost({
      authorized: keys,
      record,
      run,
      onError: history.trouble,
      isBooting: () => this.booting.holding(name) !== undefined,
      received(content, where): void {
        if (requests.privateKeys.areIn(content))
          history.record({ type: 'leak', actor: 'windows', place: `${where} on ${name}` });
      },
    });
    return [{ type: 'InternalIP', address }];
  }

  async boot(machine: Machine): Promise<void> {
    const { name } = machine.metadata;
    const instance = this.instances.get(name);
    if (!instance || instance.ssh) return;
    const [key] = instance.keys;
    const annotations = {
      [windowsAnnotation.version]: this.roleLaunch.windows.version,
      [windowsAnnotation.keyHash]: key ? keyHash(key) : '',
    };
    const hold = this.configuring.holding(name);
    if (!hold) return this.register(name, instance.address, {}, annotations);

    await this.register(name, undefined, {}, {});
    const finish = async (): Promise<void> => {
      const [client, status] = [
        this.harness.as('host'),
        { addresses: [{ type: 'InternalIP', address: instance.address }] },
      ];
      await client.patch(nodes, name, { metadata: { annotations } });
      await client.patch(machines, keyOf(machine), { status }, 'status');
    };
    this.harness.inBackground(hold.ended.then(finish).catch(ignoreNotFound));
  }

  destroy({ metadata: { name } }: Machine): void {
    this.instances.get(name)?.ssh?.stop();
    this.instances.delete(name);
  }

  private route(socket: Socket): void {
    socket.on('error', () => undefined);
    const host = [...this.instances.values()].findLast(
      ({ address, ssh }) => ssh && address === socket.localAddress,
    )?.ssh;
    if (host) host.accept(socket);
    else socket.resetAndDestroy();
  }

  private async register(
    name: string,
    address: string | undefined,
    labels: Labels,
    annotations: Labels,
  ): Promise<void> {
    await this.kubelet.register({
      metadata: {
        name,
        labels: { [osLabel]: 'windows', 'node.openshift.io/os_id': 'Windows', ...labels },
        annotations,
      },
      spec: { providerID: `fake:///${name}` },
      status: { addresses: address ? [{ type: 'InternalIP', address }] : undefined },
    });
  }

  private async carryOut(name: string, instance: Instance, reply: Reply): Promise<Reply> {
    const { registersNode, labels = {}, annotations = {}, copies } = reply;
    if (registersNode && !this.harness.recorder.get('Node', name))
      await this.register(name, instance.address, labels, annotations);
    else if (reply.labels ?? reply.annotations)
      await this.harness.as('host').patch(nodes, name, { metadata: { labels, annotations } }).catch(ignoreNotFound);
    instance.copies ??= copies;
    this.copy(name);
    return reply;
  }

  private async copyAnnotation(name: string): Promise<void> {
    const { from = '', to = '' } = this.instances.get(name)?.copies ?? {};
    const present = this.harness.recorder.objects(nodes).get(name)?.metadata.annotations ?? {};
    if (present[from] !== undefined && present[from] !== present[to])
      await this.harness.as('host').patch(nodes, name, { metadata: { annotations: { [to]: present[from] } } });
  }
}
