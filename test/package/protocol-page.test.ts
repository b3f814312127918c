import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { builtInCatalogue, judging } from '../../runner/catalogue.js';
import { defectsOf } from '../../targets/target.js';

const page = readFileSync(join(packageRoot, 'docs/protocol.md'), 'utf8').replace(/^```[^]*?^```/gm, '');

/** The other sections say what the harness does, and what the words mean. */
const ofRoles = page
  .split(/^(?=#)/m)
  .filter((section) => !/^#+ (The protocol|Nodes|Hosts|The Machine API)\n/.test(section));

/** Each item of a list, and each row of a table below its head. */
const duties = ofRoles.flatMap((section) => section.replace(/^\|.*\n\|-.*/gm, '').match(/^[-|] .*/gm) ?? []);

const judgesIn = (duty) =>
  [...duty.matchAll(/`([a-z]+\/[a-z-]+)` \(([^)]*)\)/g)].map(([, id, list]) => ({
    id,
    breakers: list.match(/[\w-]+/g),
  }));

const named = duties.flatMap(judgesIn);

describe('docs/protocol.md', () => {
  it('gives each duty a requirement, or says why it has none', () => {
    expect(duties.filter((duty) => judgesIn(duty).length === 0 && !/Not judged: \w/.test(duty))).to.eql([]);
  });

  it('names only requirements that a scenario provokes, each with defects that it must catch', () => {
    const defects = defectsOf('reference');
    for (const { id, breakers } of named) {
      expect(judging(builtInCatalogue.scenarios, id), id).not.to.have.length(0);
      for (const name of breakers) expect(defects[name]?.caughtBy, name).to.equal(id);
    }
  });

  it('has a duty for every requirement', () => {
    expect([...new Set(named.map(({ id }) => id))]).to.have.members(builtInCatalogue.requirements.map(({ id }) => id));
  });
});
