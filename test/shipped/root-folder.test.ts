import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { RootFolder } from '../../helpers/sandbox/root-folder.js';
import { folderWith } from '../support/files.js';
import { newFolder } from '../support/nlc.js';

describe('a root folder', () => {
  it('replaces a link, and writes through none to the machine', () => {
    const [root, outside] = [new RootFolder(newFolder(), true), folderWith({ kept: 'mine' })];
    root.link('/usr/bin/tool', '/nowhere');
    root.link('/usr/bin/tool', join(outside, 'kept'));
    root.write('/usr/bin/tool', 'new');
    root.link('/folder', outside);
    root.write('/folder/kept', 'new');
    expect(lstatSync(root.outside('/usr/bin/tool')).isFile()).to.equal(true);
    expect(readFileSync(root.outside(join(outside, 'kept')), 'utf8')).to.equal('new');
    expect(readFileSync(join(outside, 'kept'), 'utf8')).to.equal('mine');
  });
});
