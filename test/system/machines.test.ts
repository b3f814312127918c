import { readFileSync, readlinkSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { expect } from 'chai';
import semver from 'semver';
import { findAssets, findConda } from '../../clusters/local/assets.js';
import { packageRoot } from '../../helpers/system/package.js';
import { birthOf } from '../../helpers/system/processes.js';
import { proxyFor } from '../../helpers/system/proxy-env.js';
import { prepareOutFolder } from '../../runner/results/folder.js';
import { noProxies, withVariables } from '../support/environment.js';
import { folderWith } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';

const programs = (folder) => ({
  [`${folder}/etcd`]: '#!/bin/sh\necho etcd\n',
  [`${folder}/kube-apiserver`]: '#!/bin/sh\necho Kubernetes v1.26.3\n',
});

function onMachine(machine, work) {
  const real = { platform: process.platform, arch: process.arch };
  const become = (facts) =>
    Object.entries(facts).forEach(([name, value]) => Object.defineProperty(process, name, { value }));
  become(machine);
  try {
    return work();
  } finally {
    become(real);
  }
}

describe('the control plane', () => {
  it('is found by a relative --assets or NLC_CACHE, for a start in another folder', async () => {
    const folder = folderWith(programs('control-plane-1.34/bin'));
    const bin = join(folder, 'control-plane-1.34/bin');
    expect(findAssets(relative('.', bin)).etcd).to.equal(join(bin, 'etcd'));
    const cached = await withVariables({ NLC_CACHE: relative('.', folder), PATH: '' }, () => findAssets(''));
    expect(cached.etcd).to.equal(join(bin, 'etcd'));
  });

  it('comes from conda only where conda-forge has both programs', () =>
    withVariables({ PATH: folderWith({ conda: '#!/bin/sh\n' }) }, () => {
      const machines = [
        ['linux', 'x64'],
        ['linux', 'arm64'],
        ['darwin', 'x64'],
        ['darwin', 'arm64'],
      ];
      const found = machines.map(([platform, arch]) => onMachine({ platform, arch }, findConda) !== undefined);
      expect(found).to.deep.equal([true, false, false, false]);
    }));

  it('is named by nlc doctor when it is too old', async () => {
    const { exitCode, stdout } = await nlc(['doctor', '--assets', 'k8s'], { cwd: folderWith(programs('k8s')) });
    expect(stdout).to.match(/Kubernetes v1.26.3 at \/.*\/k8s\/kube-apiserver is too old. Name 1.27 or later/);
    expect(exitCode).to.equal(2);
  });
});

describe('on macOS', () => {
  it('a process is the same in every time zone', async () => {
    const birthIn = (TZ) => withVariables({ TZ }, () => onMachine({ platform: 'darwin' }, () => birthOf(process.pid)));
    expect(await birthIn('JST-9'))
      .to.equal(await birthIn('EST5'))
      .and.be.a('string');
  });
});

describe('NO_PROXY', () => {
  const variables = {
    ...noProxies,
    https_proxy: 'proxy:3128',
    NO_PROXY: 'example.com, .corp,10.0.0.0/8,api.test:6443,fd00::/8,fe::1',
  };
  for (const [host, isDirect] of Object.entries({
    ...{ 'example.com': true, 'api.example.com:6443': true, 'badexample.com': false, 'a.corp': true, corp: false },
    ...{ '10.1.2.3': true, '11.1.2.3': false, 'api.test:6443': true, 'api.test': false },
    ...{ '[fd00::1]': true, '[fe::1]': true, '[fe::2]': false, localhost: true, '127.0.0.2': true, '[::1]': true },
  }))
    it(`${isDirect ? 'exempts' : 'does not exempt'} ${host}`, async () =>
      expect(await withVariables(variables, () => proxyFor(new URL(`https://${host}`)))).to.equal(
        isDirect ? undefined : 'http://proxy:3128',
      ));
});

describe("today's Node", () => {
  const read = (file) => readFileSync(join(packageRoot, file), 'utf8');

  it('is accepted by every package, so that npm warns of none', () => {
    const packages = Object.entries(JSON.parse(read('package-lock.json')).packages);
    const misfits = ['20.19.0', '22.13.0', '24.0.0', '26.0.0'].flatMap((node) =>
      packages.flatMap(([name, { engines }]) =>
        semver.satisfies(node, engines?.node ?? '*') ? [] : `${name} on ${node}`,
      ),
    );
    expect(misfits).to.deep.equal([]);
    expect(packages.filter(([, { deprecated }]) => deprecated).map(([name]) => name)).to.deep.equal([]);
  });

  it('is not asked for punycode, which it warns of', () =>
    expect(read('dist/helpers/kube/client-node.js').includes('punycode')).to.equal(false));

  it('moves results/latest to each new run', () => {
    const before = process.cwd();
    process.chdir(newFolder());
    try {
      const [, second] = [prepareOutFolder(undefined), prepareOutFolder(undefined)];
      expect(readlinkSync('results/latest')).to.equal(basename(second));
    } finally {
      process.chdir(before);
    }
  });
});
