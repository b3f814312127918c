import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { fill } from '../../targets/placeholders.js';
import { loadTarget } from '../../targets/target.js';
import { writeTemplate } from '../../targets/template.js';
import { folderWith, targetFile } from '../support/files.js';
import { savedFiles, tarOf } from '../support/image.js';

const fixture = (name) => readFileSync(join(packageRoot, 'test/shipped', name), 'utf8');
const shipped = {
  'deploy/reference.yaml': fixture('reference.yaml'),
  'webhook.yaml': fixture('webhook.yaml'),
  'app.tar': tarOf(savedFiles([{ app: '' }], { Entrypoint: ['/app'], Cmd: ['serve'] })),
  app: '#!/bin/sh\n',
};

function load(lines, files = {}) {
  const folder = folderWith({ ...shipped, 't.yaml': targetFile(...lines), ...files });
  return { folder, ...loadTarget({ name: join(folder, 't.yaml'), known: new Map() }) };
}
const withRole = (fields, role = 'controller', manifests = './deploy', files = {}) =>
  load([`manifests: [${manifests}]`, `roles: { ${role}: { ${fields} } }`], files);
const commandOf = (fields) => withRole(fields).roles.controller.command;

describe('a role that ships', () => {
  it('has its command put together as Kubernetes does it', () => {
    expect(commandOf('image: app.tar')).to.deep.equal(['/app', 'serve']);
    expect(commandOf('image: app.tar, args: [other]')).to.deep.equal(['/app', 'other']);
    expect(commandOf('image: app.tar, command: [./inside]')).to.deep.equal(['./inside']);
    expect(commandOf('image: app.tar, workload: deployment/controller')).to.deep.equal([
      '/app',
      'controller',
      '--leader-elect',
    ]);
  });

  it("runs a program of this machine with the workload's arguments, account and replicas", () => {
    const { folder, roles, skips } = withRole('workload: Deployment/reference/controller, command: [./app]');
    expect(roles.controller).to.deep.include({
      command: [join(folder, 'app'), 'controller', '--leader-elect'],
      serviceAccount: 'reference/controller',
      replicas: 2,
    });
    expect(skips).to.deep.equal({});
    expect(withRole('command: [./app]').skips).to.deep.equal({ 'drain/hands-over': 'the role has one replica' });
  });

  it("leaves the manifests' text alone", () => {
    const { roles } = withRole(
      'workload: Deployment/manager, image: app.tar',
      'controller',
      './deploy, ./webhook.yaml',
    );
    expect(fill(roles.controller.command.at(-1), { TEXT: 'filled' })).to.equal('--root=${TEXT}');
  });

  it('stands behind the Service of a webhook, by its labels or by ${port.webhook}', () => {
    const served = (fields) => withRole(fields, 'controller', './deploy, ./webhook.yaml').roles.controller;
    const byLabels = served('workload: Deployment/manager, image: app.tar');
    expect(byLabels.serves).to.deep.equal([{ service: 'reference/hooks', port: 443, targetPort: 9443 }]);
    expect(byLabels.workload.issuedSecrets).to.deep.equal(['serving-cert']);
    expect(served("command: [./app, '${port.webhook}']")).to.include({ servingCertificate: 'tls' });
    expect(() => served('command: [./app]')).to.throw(
      /webhook\.yaml:\d+: the ValidatingWebhookConfiguration pools calls the Service reference\/hooks, and no role stands behind it\./,
    );
  });

  it('gets no capability that could undo the sandbox', () => {
    expect(
      withRole('workload: DaemonSet/daemon, image: app.tar', 'daemon').roles.daemon.sandbox.capabilities,
    ).to.deep.equal(['CAP_SYS_CHROOT']);
  });

  const mistakes = {
    'manifests[0]: FOLDER/gone does not exist. Correct the path.': () =>
      withRole('command: [./app]', 'controller', './gone'),
    'roles.controller.serviceAccount: the manifests have no ServiceAccount reference/controler. Did you mean reference/controller?':
      () => withRole('command: [./app], serviceAccount: reference/controler'),
    'roles.controller.serviceAccount: expected NAMESPACE/NAME.': () =>
      withRole('command: [./app], serviceAccount: controller'),
    'the Deployment manager cannot start: the manifests have no ServiceAccount reference/controller.': () =>
      withRole('workload: Deployment/manager, image: app.tar', 'controller', './webhook.yaml'),
    'roles.controller.workload: the manifests have no Deployment/controler. Did you mean Deployment/controller?': () =>
      withRole('workload: Deployment/controler, image: app.tar'),
    'roles.controller.container: Deployment/controller has no container man. Did you mean main?': () =>
      withRole('workload: Deployment/controller, container: man, image: app.tar'),
    'roles.controller.image: the image gone.tar does not exist.': () => withRole('image: gone.tar'),
    'roles.controller.sandbox: a role from an image needs the sandbox.': () =>
      withRole('image: app.tar, sandbox: false'),
    'roles.daemon.args[0]: ${hostRoot} is unknown, since Deployment/controller mounts no hostPath volume of /.': () =>
      withRole("workload: Deployment/controller, image: app.tar, args: ['${hostRoot}']", 'daemon'),
    'bad.yaml:1: the Deployment a: spec.template: expected object, received undefined.': () =>
      withRole('workload: Deployment/a', 'controller', './bad.yaml', {
        'bad.yaml': '{ apiVersion: apps/v1, kind: Deployment, metadata: { name: a }, spec: {} }',
      }),
  };
  for (const [message, attempt] of Object.entries(mistakes))
    it(`is refused with "${message}"`, () => {
      const literal = message.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
      expect(attempt).to.throw(new RegExp(literal.replace('FOLDER', '.*')));
    });
});

describe('a script in the sandbox', () => {
  const mountsOf = (command, files) => {
    const { folder, roles } = load([`roles: { daemon: { command: ${command} } }`], files);
    return roles.daemon.sandbox.mounts.map((mount) => mount.replace(folder, '.'));
  };

  it('gets its folder, or its project', () => {
    expect(mountsOf('[./bin/daemon]', { 'bin/daemon': '#!/bin/sh\n' })).to.deep.equal(['./bin']);
    expect(mountsOf("['${node}', ./p/src/a.js]", { 'p/src/a.js': '', 'p/package.json': '{}' })).to.include('./p');
  });

  it('gets the files that its arguments name, but not a path that means its host', () => {
    expect(
      mountsOf('[./bin/daemon, ./settings.ini, /etc/hosts]', { 'bin/daemon': '#!/bin/sh\n', 'settings.ini': '' }),
    ).to.deep.equal(['./bin', './settings.ini']);
  });
});

describe('a target file with no name', () => {
  const nameOf = (text) =>
    loadTarget({ name: join(folderWith({ 'fork.yaml': text }), 'fork.yaml'), known: new Map() }).name;

  it('is named after its file if it extends another', () => {
    expect(nameOf('version: 1\nextends: reference\n')).to.equal('fork');
    expect(() => nameOf('version: 1\n')).to.throw('name: is missing. Add it.');
  });
});

describe('nlc init from manifests', () => {
  it('writes a target that takes each role from its workload', () => {
    const folder = folderWith(shipped);
    const file = join(folder, 'test/nlc.yaml');
    writeTemplate(file, [join(folder, 'deploy')]);
    const text = readFileSync(file, 'utf8');
    expect(text).to.include('manifests:\n  - ../deploy\n');
    const edited = folderWith({ ...shipped, 'test/nlc.yaml': text.replaceAll(/# image: .*/g, 'image: ../app.tar') });
    const { roles } = loadTarget({ name: join(edited, 'test/nlc.yaml'), known: new Map() });
    expect(Object.entries(roles).map(([role, { workload }]) => [role, workload.name])).to.deep.equal(
      ['controller', 'daemon', 'operator', 'windows'].map((role) => [role, role]),
    );
  });

  it('does not put the target among the manifests', () => {
    const folder = folderWith(shipped);
    expect(() => writeTemplate(join(folder, 'deploy/nlc.yaml'), [join(folder, 'deploy')])).to.throw(
      'be read as a manifest',
    );
  });
});
