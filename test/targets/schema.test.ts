import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { builtInTargets } from '../../targets/built-in.js';
import { Layers } from '../../targets/layers.js';
import { targetJsonSchema } from '../../targets/schema.js';

describe('the schema of target files', () => {
  it('is published as it stands', () => {
    const published = JSON.parse(readFileSync(join(packageRoot, 'targets/target.schema.json'), 'utf8'));
    expect(published, 'run node scripts/schema.js').to.deep.equal(JSON.parse(JSON.stringify(targetJsonSchema())));
  });

  for (const name of builtInTargets().keys()) {
    it(`fits the built-in target ${name}`, () => {
      expect(new Layers(name).content.name).to.equal(name);
    });
  }
});
