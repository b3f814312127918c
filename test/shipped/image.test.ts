import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { loadImage } from '../../targets/image/image.js';
import { ownPlatform } from '../../targets/image/layout.js';
import { folderWith } from '../support/files.js';
import { ociFiles, savedFiles, sha256, tarOf } from '../support/image.js';
import { newFolder } from '../support/nlc.js';

const fromArchive = (content, name = './image.tar') => loadImage(name, folderWith({ 'image.tar': content }));
const fromLayout = (files, name = './') => loadImage(name, folderWith(files));
const unpacked = (...layers) => fromLayout(ociFiles(layers).files).root;
const filesIn = (root) =>
  readdirSync(root, { recursive: true })
    .filter((path) => !lstatSync(join(root, path)).isDirectory())
    .sort();
const read = (root, path) => readFileSync(join(root, path), 'utf8');

describe('an image', () => {
  const layers = [{ 'bin/app': 'one' }, {}, { 'bin/app': 'two', 'etc/empty': '' }];
  const config = { Entrypoint: ['/bin/app'], Cmd: ['serve'], Env: ['A=b=c'], WorkingDir: '/etc' };
  const oci = ociFiles(layers, config, { gzip: true });
  const saved = savedFiles(layers, config);
  const forms = {
    'an OCI layout': [() => fromLayout(oci.files), oci.manifest.digest.slice(7)],
    'an OCI archive': [() => fromArchive(tarOf(oci.files)), oci.manifest.digest.slice(7)],
    'an archive of docker save': [() => fromArchive(tarOf(saved)), sha256(Object.values(saved)[0])],
    'a compressed one': [() => fromArchive(gzipSync(tarOf(saved))), sha256(Object.values(saved)[0])],
  };
  for (const [form, [load, digest]] of Object.entries<never>(forms))
    it(`is read from ${form}`, () => {
      const image = load();
      expect(image).to.deep.include({ digest, entrypoint: ['/bin/app'], cmd: ['serve'], workingDir: '/etc' });
      expect(image.env.A).to.equal('b=c');
      expect(filesIn(image.root)).to.deep.equal(['bin/app', 'etc/empty']);
      expect(read(image.root, 'bin/app')).to.equal('two');
    });

  it('honours whiteouts, which spare what their own layer brings', () => {
    const lower = { 'a/gone': '', 'a/kept': '', 'b/old': '', 'b/deep/old': '', 'c/old': '' };
    const upper = { 'a/.wh.gone': '', 'b/deep/new': '', 'b/.wh..wh..opq': '', '.wh.c': '' };
    expect(filesIn(unpacked(lower, upper))).to.deep.equal(['a/kept', 'b/deep/new']);
  });

  it('keeps links, and drops the bits that change the user', () => {
    const root = unpacked(
      { 'usr/su': { content: 'x', mode: 0o4755 }, 'usr/again': { hardLink: 'usr/su' }, bin: { link: '/usr' } },
      { 'bin/new': 'y' },
    );
    expect(statSync(join(root, 'usr/again')).mode & 0o7777).to.equal(0o555);
    expect(readlinkSync(join(root, 'bin'))).to.equal('/usr');
    expect(read(root, 'usr/new')).to.equal('y');
  });

  it('is chosen by platform from an index, and by name from several', () => {
    const { files, manifest, blob } = ociFiles([{ app: 'ours' }]);
    const [os, architecture] = ownPlatform.split('/');
    const other = { digest: `sha256:${'0'.repeat(64)}`, platform: { os, architecture: 'mips' } };
    const index = blob(JSON.stringify({ manifests: [other, { ...manifest, platform: { os, architecture } }] }));
    const named = (descriptor, name) => ({ ...descriptor, annotations: { 'org.opencontainers.image.ref.name': name } });
    files['index.json'] = JSON.stringify({ manifests: [named(other, 'v1'), named(index, 'v2')] });
    expect(read(fromLayout(files, './:v2').root, 'app')).to.equal('ours');
    expect(() => fromLayout(files)).to.throw('holds several images. Name one as PATH:NAME: v1, v2.');
  });

  describe('cannot write outside its folder', () => {
    it('through a link', () => {
      const outside = folderWith({ kept: 'mine' });
      const up = `${'../'.repeat(8)}${outside}`;
      const root = unpacked(
        { absolute: { link: outside }, relative: { link: up }, file: { link: join(outside, 'kept') } },
        { 'absolute/new': 'x', 'relative/.wh.kept': '', 'relative/.wh..wh..opq': '', file: 'theirs' },
      );
      expect(readdirSync(outside)).to.deep.equal(['kept']);
      expect(read(outside, 'kept')).to.equal('mine');
      expect(read(root, join(outside, 'new'))).to.equal('x');
    });

    it('through a hard link, a name with .., or a whiteout of its parent', () => {
      const outside = folderWith({ kept: 'mine' });
      expect(() => unpacked({ copy: { hardLink: join(outside, 'kept') } })).to.throw('which it lacks');
      expect(() => unpacked({ '../escaped': 'x' })).to.throw('its entry ../escaped leads out of the archive');
      expect(() => unpacked({ '.wh...': '' })).to.throw('leads out of the archive');
      expect(() => fromArchive(tarOf({ '../escaped': 'x' }))).to.throw('leads out of the archive');
    });
  });

  describe('is refused, with the cause, when it', () => {
    const [layer] = Object.keys(oci.files).slice(2);
    const cases = {
      'does not exist': [
        () => loadImage('app.tar', newFolder()),
        'the image app.tar does not exist. Correct the path.',
      ],
      'is for another architecture': [
        () => fromLayout(ociFiles(layers, {}, { architecture: 'mips' }).files),
        `is for linux/mips, and this machine runs ${ownPlatform}.`,
      ],
      'has a layer that was changed': [
        () => fromLayout({ ...oci.files, [layer]: 'other' }),
        `is damaged: ${layer} does not match its digest. Save it again.`,
      ],
      'was saved with a layer that was changed': [
        () => fromArchive(tarOf({ ...saved, [Object.keys(saved)[1]]: tarOf({ x: '' }) })),
        'does not match its digest',
      ],
      'is cut off': [() => fromArchive(tarOf(saved).subarray(0, 2500)), 'the image ./image.tar is damaged'],
      'is compressed and cut off': [
        () => fromArchive(gzipSync(tarOf(saved)).subarray(0, 300)),
        'the image ./image.tar is damaged',
      ],
      'is no archive': [() => fromArchive('<html>'.repeat(200)), 'the image ./image.tar is damaged'],
      'is a file system': [() => fromArchive(tarOf({ 'bin/app': '' })), 'has neither index.json nor manifest.json'],
    };
    for (const [what, [load, message]] of Object.entries<never>(cases)) it(what, () => expect(load).to.throw(message));
  });

  describe('that has only a name', () => {
    const { PATH } = process.env;
    const archive = join(folderWith({ 'image.tar': tarOf(saved) }), 'image.tar');
    const script = (body) => `#!/bin/sh\nPATH='${PATH}'\n${body}\n`;
    const fetchWith = (programs) => {
      process.env.PATH = folderWith(programs);
      return loadImage('registry.invalid/app:1', newFolder());
    };
    afterEach(() => (process.env.PATH = PATH));

    it('comes from an engine that has it, before any registry is asked', () => {
      const podman = script(`case "$1" in image) ;; save) cp '${archive}' "$3" ;; *) exit 1 ;; esac`);
      expect(fetchWith({ podman, skopeo: script(': > "$0.asked"') }).cmd).to.deep.equal(['serve']);
      expect(existsSync(join(process.env.PATH, 'skopeo.asked'))).to.equal(false);
    });

    it('comes through skopeo otherwise', () => {
      const skopeo = script(`[ "$6" = docker://registry.invalid/app:1 ] && cp '${archive}' "\${7#oci-archive:}"`);
      expect(fetchWith({ docker: script('exit 1'), skopeo }).cmd).to.deep.equal(['serve']);
    });

    it('is refused in the words of the program, or for the lack of one', () => {
      expect(() => fetchWith({ docker: script('echo access denied >&2; exit 1') })).to.throw(
        'could not be fetched:\n  docker pull:\n    access denied',
      );
      expect(() => fetchWith({})).to.throw('a name needs skopeo, docker or podman on PATH');
    });
  });
});
