import type { Fault } from '../faults/fault.js';
import { generateKey, type KeyType } from '../hosts/windows/generate-key.js';
import type { WindowsCloud } from '../hosts/windows/windows-cloud.js';
import { applyObject } from '../kube/apply.js';
import { ignoreNotFound } from '../kube/client.js';
import { secrets } from '../kube/kinds.js';
import type { Secret } from '../kube/objects.js';
import { machines } from '../openshift/kinds.js';
import { machineNamespace, privateKeySecret, windowsMachineLabel, windowsNamespace } from '../openshift/names.js';
import type { Machine } from '../openshift/objects.js';
import { guardPrivateKey } from '../openshift/secret-facts.js';
import { privateKeyField } from '../openshift/ssh-keys.js';
import { nameOf, rotationShortfall, userDataShortfall } from '../openshift/windows.js';
import type { Actors } from './actors.js';
import { machineTemplate, TestMachineSet } from './test-machine-set.js';

/** The cluster's Windows machines, and the key that they are configured with. */
export class WindowsFleet {
  private privateKey = '';
  private originals = new Set<string>();
  private touches = 0;

  constructor(
    private readonly actors: Actors,
    private readonly cloud: WindowsCloud,
  ) {
    const running = new Set<string>();
    actors.harness.recorder.on(machines, ({ metadata, status }) => {
      if (status?.phase !== 'Running' || !status.addresses || running.has(metadata.name)) return;
      running.add(metadata.name);
      actors.harness.inBackground(this.touchOriginals());
    });
  }

  /** Configured Machines on the current key. The first set brings the first key. */
  async addSet(replicas: number): Promise<TestMachineSet> {
    if (!this.privateKey) await this.replaceKey();
    if (!(await this.untilUserDataFollows()))
      this.actors.harness.stop('the target wrote no user data that a machine could boot from');
    const set = await TestMachineSet.create(this.actors, 'win', this.cloud, windowsMachineLabel);
    await set.scale(replicas);
    return set;
  }

  async addLinuxSet(replicas: number): Promise<void> {
    const boot = async ({ metadata: { name }, spec: { providerID } }: Machine): Promise<void> =>
      void (await this.actors.kubelet.register({ metadata: { name }, spec: { providerID } }));
    await (await TestMachineSet.create(this.actors, 'linux', { boot }, {})).scale(replicas);
  }

  /** A configured Windows Machine that no MachineSet owns. */
  async addStrayMachine(): Promise<void> {
    const { admin, clouds, harness } = this.actors;
    clouds.set('stray', this.cloud);
    const { metadata, spec } = machineTemplate('stray', windowsMachineLabel);
    await admin.create(machines, { metadata: { ...metadata, name: 'stray', namespace: machineNamespace }, spec });
    await harness.waits.forHarness(
      'a running stray Machine',
      () => harness.recorder.get('Machine', `${machineNamespace}/stray`)?.phase === 'Running' || 'not yet',
    );
  }

  /** New Machines reach Running, and their Nodes stay unconfigured. */
  holdUnconfigured(): Fault {
    return this.cloud.configuring.hold('new Windows nodes stay unconfigured', () => true);
  }

  /** New bare instances answer SSH, and refuse every key, since their user data has not run yet. */
  holdUserData(): Fault {
    return this.cloud.booting.hold('new Windows hosts have not run their user data', () => true);
  }

  /** From now on a new instance is a host that the operator must configure over SSH. */
  useBareInstances(): void {
    this.cloud.bareInstances = true;
  }

  async replaceKey(type: KeyType = 'ecdsa'): Promise<void> {
    this.originals = new Set(
      this.actors.harness.recorder.all('Machine').flatMap(([key, { windows }]) => (windows ? [key] : [])),
    );
    this.privateKey = generateKey(type);
    guardPrivateKey(this.privateKey, this.actors.harness.secrets);
    this.actors.harness.requests.privateKeys.add(this.privateKey);
    await this.save(this.privateKey);
  }

  /** Machines are as slow to go and come as real ones. Otherwise a second deletion would find the set whole again. */
  slowMachines(): Fault {
    const applies = (point: string): boolean => /^(Deleting|Provisioning) /.test(point);
    return this.actors.machines.phases.hold('Machines are slow to go and come', applies, true);
  }

  /** Replaces the key, and keeps the faults and slow Machines until the target has had time to act on its first deletion. */
  async rotateUnder(...faults: Fault[]): Promise<void> {
    const { harness } = this.actors;
    const slow = this.slowMachines();
    await this.replaceKey();
    // A careful operator may wait for its watch before it deletes anything.
    await harness.waits.allow(() => this.deleted > 0);
    await harness.waits.settle();
    for (const fault of [...faults, slow]) fault.end();
  }

  deleteKey(): Promise<void> {
    return this.actors.admin.delete(secrets, privateKeySecret);
  }

  /** Other bytes, and the same key. */
  saveKeyAgain(): Promise<void> {
    return this.save(`${this.privateKey}\n`);
  }

  saveUnreadableKey(): Promise<void> {
    return this.save('this is no key');
  }

  untilUserDataFollows(): Promise<boolean> {
    const { waits, recorder } = this.actors.harness;
    return waits.until('user data with the new key', () => userDataShortfall(recorder)?.reason ?? true);
  }

  untilDeleted(): Promise<boolean> {
    return this.actors.harness.waits.until('the first deletion', () => this.deleted > 0 || 'none');
  }

  untilRotated(): Promise<boolean> {
    const { waits, recorder } = this.actors.harness;
    return waits.until('every Machine to be replaced', () => {
      if (!rotationShortfall(recorder, this.originals)) return true;
      const left = [...this.originals].filter((key) => recorder.get('Machine', key)).length;
      const configured = recorder.all('Node').filter(([, node]) => node.windowsVersion).length;
      return `${left} old Machines, ${configured} configured nodes`;
    });
  }

  /** How many of the Machines from before the last new key are going or gone. */
  private get deleted(): number {
    return [...this.originals].filter((key) => this.actors.harness.recorder.get('Machine', key)?.deleting !== false)
      .length;
  }

  private async save(text: string): Promise<void> {
    const secret: Secret = {
      metadata: { name: nameOf(privateKeySecret), namespace: windowsNamespace },
      data: { [privateKeyField]: Buffer.from(text).toString('base64') },
    };
    await applyObject(this.actors.admin, secret, secrets);
  }

  /** An operator may put a blocked Machine off for longer each time, and a healthy replacement need not wake it. */
  async touchOriginals(): Promise<void> {
    const annotations = { 'nlc.invalid/touched': String((this.touches += 1)) };
    for (const key of this.originals) {
      if (this.actors.harness.recorder.get('Machine', key)?.deleting === false)
        await this.actors.admin.patch(machines, key, { metadata: { annotations } }).catch(ignoreNotFound);
    }
  }
}
