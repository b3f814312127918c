import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { packageRoot } from '../../helpers/system/package.js';
import { folderWith, targetFile } from '../support/files.js';
import { referenceImage } from '../support/image.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { needSandbox } from '../support/sandbox.js';

const fixture = (name) => join(packageRoot, 'test/shipped', name);
const manifests = readFileSync(fixture('reference.yaml'), 'utf8');

async function run(args, options = {}) {
  const out = join(newFolder(), 'out');
  const result = await nlc(['run', ...args, '--jobs', '1', '--out', out], options);
  const log = (suite, role) => {
    const folder = join(out, readReport(out).scenarios.find(({ id }) => id.startsWith(suite)).path);
    return readFileSync(
      join(
        folder,
        readdirSync(folder).find((name) => name.startsWith(role)),
      ),
      'utf8',
    );
  };
  return { ...result, out, log };
}

describe('the reference as it would ship', () => {
  needSandbox();
  let result, given;

  before(async function () {
    this.timeout(300_000);
    const target = ['--target', fixture('webhook-target.yaml'), '--set', `image=${referenceImage().folder}`];
    result = await run([...target, '--only', 'drain/recordons,scale/node-joins']);
    expect(result.exitCode, result.all).to.equal(0);
    given = JSON.parse(result.log('drain', 'controller').split('\n')[0]);
  });

  it("gets its container's arguments and variables, and only its in-cluster configuration", () => {
    expect(given.args).to.deep.equal(['controller', '--version=high', '--node=$(LEVEL)', '--root=${TEXT}']);
    expect(given.env).to.include({
      ALL_one: 'only this',
      WHERE: 'reference/manager-controller',
      CPUS: '2',
      MEBIBYTES: '512',
    });
    expect(given.env).to.include.keys('KUBERNETES_SERVICE_HOST').and.not.have.any.keys('ABSENT', 'KUBECONFIG');
    expect(given.hostname).to.equal('manager-controller');
  });

  it('gets its volumes in the root of its image, and its Secrets stay out of the log', () => {
    expect(given).to.deep.include({
      files: ['high', 'only this', '[secret]', 'app="manager"'],
      mode: 0o400,
      writable: ['/cache/new'],
      seesMachine: false,
    });
    expect(given.env.PASSWORD).to.equal('[secret]');
  });

  it('is asked by the API server through its webhook', () => {
    expect(result.log('drain', 'controller')).to.include(
      '/validate-pool was asked about worker by system:serviceaccount:reference:controller',
    );
  });

  it('has the digest of its image and its accounts in the certificate, which verifies', async () => {
    const { digests, serviceAccounts } = parse(
      readFileSync(join(result.out, 'conformance.yaml'), 'utf8'),
    ).implementation;
    expect(digests).to.include({
      'controller:image': referenceImage().digest,
      'daemon:image': referenceImage().digest,
    });
    expect(serviceAccounts).to.deep.equal({ controller: 'reference/controller', daemon: 'reference/daemon' });
    expect((await nlc(['check', result.out])).exitCode).to.equal(0);
  });

  it('has the rights that it never used in the report', () => {
    const { missing, unused } = readReport(result.out).rights.find(({ role }) => role === 'controller');
    expect(missing).to.deep.equal([]);
    expect(unused['Role election']).to.deep.equal([
      'get, create, patch leases.coordination.k8s.io in openshift-machine-config-operator',
    ]);
    expect(unused['ClusterRole reference-controller'].join()).to.not.include('eviction');
  });
});

describe('a program with a service account', () => {
  const runWith = (text) => {
    const target = targetFile(
      'extends: reference',
      'manifests: [./rbac.yaml]',
      'timing: { progress: 2s }',
      'roles: { controller: { serviceAccount: reference/controller } }',
    );
    return run(['--target', 't.yaml', '--only', 'drain/survives-restart'], {
      cwd: folderWith({ 't.yaml': target, 'rbac.yaml': text }),
    });
  };

  it('does not pass without pods/eviction, and is told the rule', async () => {
    const { exitCode, all } = await runWith(manifests.replace(/.*pods\/eviction.*\n/, ''));
    expect(exitCode, all).to.be.oneOf([1, 3]);
    expect(all).to.include(
      "The controller (reference/controller) may not create pods/eviction in nlc-workloads. The missing rule: { apiGroups: [''], resources: [pods/eviction], verbs: [create] }",
    );
  });

  it('is not started when the API server refuses one of its objects', async () => {
    const { exitCode, stderr } = await runWith(
      `{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, dat: {} }\n---\n${manifests}`,
    );
    expect(exitCode).to.equal(2);
    expect(stderr).to.match(/rbac\.yaml:1: the API server refused the ConfigMap a: .*unknown field "dat"/);
  });
});

describe('a daemon that is a script', () => {
  needSandbox();

  it('finds its own files in the sandbox, and is said to have had every right', async () => {
    const cwd = folderWith({
      'app/daemon.sh': '#!/bin/sh\n. "$(dirname "$0")/library.sh"\nexec node "$@"\n',
      'app/library.sh': 'echo the library was read\n',
      't.yaml': targetFile(
        'timing: { settle: 500ms }',
        'roles:',
        '  daemon:',
        `    command: [sh, ./app/daemon.sh, ./app/main.mjs, daemon, '--node=\${nodeName}', --root=/, '--kubelet-healthz=\${kubeletHealthz}']`,
      ),
      'app/main.mjs': referenceImage().program,
    });
    const { exitCode, all, log } = await run(['--target', 't.yaml', '--only', 'scale/node-joins'], { cwd });
    expect(exitCode, all).to.equal(0);
    expect(log('scale', 'daemon')).to.include('the library was read');
    expect(all).to.include('Ran with every right, for lack of a serviceAccount: daemon');
  });
});
