// nlc and kubectl get the same files, and one real API server.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { stringify } from 'yaml';
import { openCrd, readCrds } from '../../clusters/crds.js';
import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { ensureAssets } from '../../clusters/local/assets.js';
import { startControlPlane } from '../../clusters/local/control-plane.js';
import { installCrds } from '../../clusters/prepare.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { crds } from '../../helpers/kube/kinds.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { noProxies, withVariables } from '../support/environment.js';
import { folderWith } from '../support/files.js';
import { kubectl, needKubectl } from '../support/kubectl.js';
import { startTunnel } from '../support/tunnel.js';

const reviews = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };

describe('beside kubectl', () => {
  let plane, server, ca, token, visitorToken, admin;
  needKubectl();

  before(async function () {
    this.timeout(600_000);
    plane = await startControlPlane(
      await ensureAssets(undefined, console.error),
      Scratch.create(),
      await loopbackCertificate(),
    );
    ({ server, ca } = plane.readerEndpoint);
    [token, visitorToken] = [plane.kubeconfig, plane.visitorKubeconfig].map(
      (text) => JSON.parse(text).users[0].user.token,
    );
    admin = ['--kubeconfig', join(folderWith({ config: plane.kubeconfig }), 'config')];
  });

  after(() => plane?.stop());

  const entries = (user = { token }, cluster = {}) => ({
    'current-context': 'it',
    contexts: [{ name: 'it', context: { cluster: 'it', user: 'it' } }],
    clusters: [{ name: 'it', cluster: { server, 'certificate-authority-data': btoa(ca), ...cluster } }],
    users: [{ name: 'it', user }],
  });
  const config = (...args) => stringify(entries(...args));

  /** Who each of the two is on the server, or `refused`. */
  async function identities(files, list = ['config'], variables = {}) {
    const folder = folderWith({ ...files, 'review.json': JSON.stringify(review) });
    const KUBECONFIG = list.map((name) => (/^(\/|$)/.test(name) ? name : join(folder, name))).join(delimiter);
    const whoIs = ({ status: { userInfo } }) =>
      [userInfo.username, ...userInfo.groups, userInfo.extra?.['a/b']].join(' ');
    return withVariables({ ...noProxies, KUBECONFIG, ...variables }, () =>
      Promise.all([
        connectToUserCluster({})
          .then(async (connection) => whoIs(await new KubeClient(connection).send('POST', reviews, review)))
          .catch(() => 'refused'),
        kubectl(['create', '--raw', reviews, '-f', join(folder, 'review.json')], { KUBECONFIG }).then(
          ({ failed, stdout }) => (failed ? 'refused' : whoIs(JSON.parse(stdout))),
        ),
      ]),
    );
  }

  async function expectBoth(name, ...args) {
    const [own, theirs] = await identities(...args);
    expect(own).to.equal(theirs);
    expect(own.split(' ')[0]).to.equal(name);
  }

  // It answers only if it is told the version and the server.
  const plugin = () => `#!/bin/sh
case "$KUBERNETES_EXEC_INFO" in *client.authentication.k8s.io/v1*${server}*) ;; *) exit 1 ;; esac
echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"${visitorToken}"}}'\n`;
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: './plugin',
    args: null,
    env: null,
    interactiveMode: 'Never',
    provideClusterInfo: true,
  };

  const cases = {
    'a tokenFile beside it': () => [
      'nlc',
      { 'a/config': config({ tokenFile: 'token' }), 'a/token': `${token}\r\n` },
      ['a/config'],
    ],
    'a tokenFile and a token': () => [
      'visitor',
      { config: config({ token, tokenFile: 'token' }), token: visitorToken },
    ],
    'a tokenFile that is missing': () => ['refused', { config: config({ tokenFile: 'token' }) }],
    'empty and missing files in KUBECONFIG': () => [
      'nlc',
      { empty: '', comment: '# none\n', config: config() },
      ['empty', '', 'gone', '/dev/null', 'comment', 'config'],
    ],
    'its parts in several files, of which the first wins': () => [
      'visitor',
      {
        first: stringify({ users: entries({ token: visitorToken }).users, clusters: null, 'current-context': '' }),
        config: config(),
      },
      ['first', 'config'],
    ],
    'broken entries that are not used': () => {
      const { contexts, clusters, users, ...rest } = entries();
      const broken = {
        contexts: [{ name: 'old', context: { cluster: '', user: '' } }, ...contexts],
        clusters: [{ name: 'old', cluster: { server: '' } }, ...clusters],
        users: [{ name: 'old', user: { tokenFile: 'gone' } }, { name: 'none', user: null }, ...users],
      };
      return ['nlc', { config: stringify({ ...rest, ...broken }) }];
    },
    'UTF-16 and CRLF': () => ['nlc', { config: Buffer.from(`\uFEFF${config().replaceAll('\n', '\r\n')}`, 'utf16le') }],
    'document marks and a repeated key': () => ['nlc', { config: `---\ncurrent-context: old\n${config()}---\n` }],
    'yes for true': () => [
      'nlc',
      { config: config({ token }, { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': 'yes' }) },
    ],
    'no authority': () => ['refused', { config: config({ token }, { 'certificate-authority-data': undefined }) }],
    'an authority in a file': () => [
      'nlc',
      {
        config: config({ token }, { 'certificate-authority-data': '', 'certificate-authority': 'ca.crt' }),
        'ca.crt': ca,
      },
    ],
    impersonation: () => [
      'ann',
      { config: config({ token, as: 'ann', 'as-groups': ['one', 'two'], 'as-user-extra': { 'a/b': ['c'] } }) },
    ],
    'a plugin that reads KUBERNETES_EXEC_INFO': () => ['visitor', { config: config({ exec }), plugin: plugin() }],
    'a token beside a plugin that fails': () => [
      'nlc',
      { config: config({ token, exec }), plugin: '#!/bin/sh\nexit 1\n' },
    ],
  };
  for (const [form, make] of Object.entries(cases))
    it(`a kubeconfig with ${form} means the same`, () => expectBoth(...make()));

  it('a new token is taken up, but none for another server, and the old one outlasts its context', async () => {
    const kubeconfig = join(folderWith({ config: config() }), 'config');
    const connection = await connectToUserCluster({ kubeconfig });
    for (const text of [config({ token: visitorToken }), config({ token }, { server: 'https://other.invalid' }), '']) {
      writeFileSync(kubeconfig, text);
      connection.forgetCredentials();
      expect((await connection.credentials()).Authorization).to.equal(`Bearer ${visitorToken}`);
    }
  });

  it('HTTPS_PROXY leads both to the server', async () => {
    const tunnel = await startTunnel(new URL(server).port);
    const cluster = { server: 'https://api.nlc.invalid:6443', 'tls-server-name': 'localhost' };
    await expectBoth('nlc', { config: config({ token }, cluster) }, ['config'], { HTTPS_PROXY: tunnel.url }).finally(
      tunnel.close,
    );
    expect([...new Set(tunnel.asked)]).to.deep.equal(['api.nlc.invalid:6443']);
  });

  it('a context with no user reaches the server through kubectl proxy', async () => {
    const proxy = kubectl([...admin, 'proxy', '--address=127.0.0.1', '--port=0']);
    const [address] = /127\.0\.0\.1:\d+/.exec(await once(proxy.stdout, 'data'));
    const plain = {
      ...entries({}, { server: `http://${address}`, 'certificate-authority-data': undefined }),
      contexts: [{ name: 'it', context: { cluster: 'it' } }],
    };
    await expectBoth('nlc', { config: stringify(plain) }).finally(() => proxy.kill());
  });

  it('--crds installs what kubectl get crd wrote, and expands merge keys', async () => {
    const head = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
    await plane.client.create(crds, openCrd({ apiVersion: 'example.com/v1', kind: 'Old', plural: 'olds' }));
    const { stdout } = await kubectl([...admin, 'get', 'crd', '-oyaml', '--show-managed-fields']);
    const merged = `${stringify(head)}metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Cluster
  names: { kind: Widget, plural: widgets }
  versions:
    - &v1 { name: v1, served: yes, storage: true, schema: { openAPIV3Schema: { type: object } } }
    - { <<: *v1, name: v2, storage: false }\n`;
    // Under another name it is new to the server, as on another cluster.
    const exported = stdout.replaceAll('example.com', 'example.org');
    await installCrds(plane.client, {
      extraKinds: [],
      real: readCrds(folderWith({ 'all.yaml': exported, 'sub/w.YML': merged })),
    });
    expect((await plane.client.get(crds, 'olds.example.org')).spec.names.kind).to.equal('Old');
    const { versions } = (await plane.client.get(crds, 'widgets.example.com')).spec;
    expect(versions.map(({ name, served }) => [name, served])).to.deep.equal([
      ['v1', true],
      ['v2', true],
    ]);
  });
});
