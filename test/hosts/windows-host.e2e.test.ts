import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect } from 'chai';
import ssh2 from 'ssh2';
import { Kubelet } from '../../helpers/actors/kubelet.js';
import { generateKey } from '../../helpers/hosts/windows/generate-key.js';
import { WindowsCloud } from '../../helpers/hosts/windows/windows-cloud.js';
import { applyObject } from '../../helpers/kube/apply.js';
import { namespaces, nodes, secrets } from '../../helpers/kube/kinds.js';
import { machineNamespace } from '../../helpers/openshift/names.js';
import { keyHash, publicKeyOf } from '../../helpers/openshift/ssh-keys.js';
import { withHarness } from '../support/cluster.js';
import { until } from '../support/until.js';

const machine = { metadata: { name: 'win' } };
const commands = [
  { match: 'Test-Path', stdout: 'False', exitCode: 2 },
  { match: 'start agent', copies: { from: 'desired', to: 'reached' } },
];

describe('a fake Windows host', () => {
  const [key, laterKey] = [generateKey('ecdsa'), generateKey('ecdsa')];
  let harness, cloud, port;

  withHarness(async (started) => {
    harness = started;
    cloud = new WindowsCloud(harness, new Kubelet(harness), { windows: { version: '7', commands } });
    cloud.bareInstances = true;
    port = Number((await cloud.surroundings()).variables.sshPort);
    await applyObject(harness.as('admin'), { metadata: { name: machineNamespace } }, namespaces);
    await writeUserData(key);
  });

  function writeUserData(privateKey) {
    const data = { userData: btoa(`<powershell>echo "${publicKeyOf(privateKey)}"</powershell>`) };
    return applyObject(
      harness.as('admin'),
      { metadata: { name: 'windows-user-data', namespace: machineNamespace }, data },
      secrets,
    );
  }

  async function logIn(credentials = { privateKey: key }) {
    const client = new ssh2.Client().connect({ host: '127.0.0.1', port, username: 'Administrator', ...credentials });
    await once(client, 'ready');
    return client.on('error', () => undefined);
  }

  const attempt = (credentials) =>
    logIn(credentials).then(
      () => 'let in',
      (error) => error.level,
    );

  async function run(client, command) {
    // The exit may come in the same packet as the channel, so it is listened for at once.
    const [[code], stdout] = await new Promise((resolve, reject) =>
      client.exec(command, (error, channel) =>
        error ? reject(error) : resolve(Promise.all([once(channel, 'exit'), text(channel)])),
      ),
    );
    return `${code} ${stdout}`;
  }

  const recorded = (what) => harness.history.events.filter((event) => event.type === 'host' && event.what === what);

  it('lets in only Administrator, with the key of the user data that it booted from', async () => {
    await cloud.create(machine);
    await writeUserData(laterKey);
    for (const credentials of [{ privateKey: laterKey }, { privateKey: key, username: 'core' }, { password: 'any' }])
      expect(await attempt(credentials)).to.equal('client-authentication');
    expect(await attempt({ privateKey: key })).to.equal('let in');
    expect(recorded('ssh').map((event) => event.keyHash)).to.deep.equal([
      undefined,
      undefined,
      keyHash(publicKeyOf(key)),
    ]);
  });

  for (const type of ['rsa', 'ed25519']) {
    it(`takes an ${type} key`, async () => {
      const privateKey = generateKey(type);
      await writeUserData(privateKey);
      await cloud.create(machine);
      expect(await attempt({ privateKey })).to.equal('let in');
    });
  }

  it("keeps the state of its services, gives the target file's answers, and records each command", async () => {
    await cloud.create(machine);
    const client = await logIn();
    const session = [
      ['sc.exe qc proxy', /^1060 .*FAILED 1060/],
      ['sc.exe create proxy binPath=C:\\k', /^0 /],
      ['sc.exe create proxy', /^1073 /],
      ['sc.exe query proxy', /STOPPED/],
      ['sc.exe start proxy', /^0 /],
      ['cmd /c sc query proxy', /RUNNING/],
      ['sc.exe delete proxy', /^0 /],
      ['sc.exe start proxy', /^1060 /],
      ['powershell.exe Test-Path C:\\k', /^2 False$/],
      ['hostname', /^0 $/],
    ];
    for (const [command, reply] of session) expect(await run(client, command), command).to.match(reply);
    expect(recorded('command').map(({ detail }) => detail)).to.deep.equal(session.map(([command]) => command));
    expect(harness.recorder.all('Node')).to.deep.equal([]);
  });

  it('registers an unconfigured Node when the kubelet starts, and then copies an annotation', async () => {
    await cloud.create(machine);
    const client = await logIn();
    for (const service of ['kubelet', 'agent'])
      for (const verb of ['create', 'start']) await run(client, `sc.exe ${verb} ${service}`);
    expect(harness.recorder.get('Node', 'win')).to.include({ ready: true, windowsVersion: undefined });
    await harness.client.patch(nodes, 'win', { metadata: { annotations: { desired: '7' } } });
    expect(await until(() => harness.recorder.objects(nodes).get('win').metadata.annotations.reached)).to.equal('7');
  });

  it('takes an upload, and records its size and not its content', async () => {
    await cloud.create(machine);
    const client = await logIn();
    const sftp = await promisify(client.sftp).call(client);
    await promisify(sftp.writeFile).call(sftp, 'C:\\k\\kubelet.exe', Buffer.alloc(100_000, 'x'));
    expect(recorded('command').map(({ detail }) => detail)).to.deep.equal(['upload C:\\k\\kubelet.exe (100000 bytes)']);
  });

  it('is gone with its instance', async () => {
    await cloud.create(machine);
    const client = await logIn();
    const closed = new Promise((resolve) => client.on('close', resolve));
    cloud.destroy(machine);
    await closed;
    expect(await attempt({ privateKey: key })).to.be.oneOf(['client-socket', 'protocol']);
  });

  it('otherwise arrives configured with that key, and shows no address before', async () => {
    cloud.bareInstances = false;
    expect(await cloud.create(machine)).to.deep.equal([]);
    await writeUserData(laterKey);
    await cloud.boot(machine);
    expect(harness.recorder.get('Node', 'win')).to.include({ windowsVersion: '7', keyHash: keyHash(publicKeyOf(key)) });
  });
});
