import { expect } from 'chai';
import fc from 'fast-check';
import { keepsAReadyNode } from '../../suites/windows/requirements/keeps-a-ready-node.js';
import { oneAtATime } from '../../suites/windows/requirements/one-at-a-time.js';
import { survivesRestart } from '../../suites/windows/requirements/survives-restart.js';
import { waitsForReplacement } from '../../suites/windows/requirements/waits-for-replacement.js';
import { WindowsStory } from '../support/windows-story.js';

let story: WindowsStory;

function rotate(sets = { a: 2 }) {
  story = new WindowsStory(sets);
  story.rotate();
}

const tooSoon = 'fail: Machine a2 was deleted, which left set a with 0 of its 2 Machines configured';

describe('windows/one-at-a-time', () => {
  beforeEach(() => rotate());

  it('passes deletions that wait for each other', () => {
    story.replaceBoth();
    expect(story.outcome(oneAtATime)).to.equal('pass: held for 2 deletions');
  });

  it('fails two at once, and shows the key and both deletions', () => {
    story.delete('a1');
    story.delete('a2');
    expect(story.outcome(oneAtATime)).to.equal(tooSoon);
    expect(story.evidence(oneAtATime).slice(1)).to.deep.equal([
      'windows: Machine machines/a1  deleting = true',
      'windows: Machine machines/a2  deleting = true (2 short)',
    ]);
  });

  it('fails an operator that wipes or deletes the Nodes first', () => {
    for (const wipe of [
      (node) => story.operator.update('Node', node, { windowsVersion: undefined }),
      (node) => story.operator.delete('Node', node),
    ]) {
      rotate();
      for (const name of ['a1', 'a2']) {
        wipe(name);
        story.delete(name);
      }
      expect(story.outcome(oneAtATime)).to.equal(tooSoon);
    }
  });

  it('passes one that marks every Node as outdated, and then keeps the pace', () => {
    for (const node of ['a1', 'a2']) story.operator.update('Node', node, { windowsVersion: undefined });
    story.replaceBoth();
    expect(story.finding(oneAtATime).verdict).to.equal('pass');
  });

  it('fails the deletion of the whole collection', () => {
    for (const key of ['machines/a1', 'machines/a2'])
      story.change('Machine', key, { ...story.facts('Machine', key), deleting: true });
    expect(story.finding(oneAtATime).verdict).to.equal('inconclusive');
    story.operator.request('Machine', { verb: 'deletecollection' });
    expect(story.outcome(oneAtATime)).to.equal(tooSoon);
  });

  it('judges each set by itself, and wants a second deletion in one', () => {
    rotate({ a: 2, b: 1 });
    story.delete('a1');
    story.delete('b1');
    expect(story.outcome(oneAtATime)).to.equal('inconclusive: it deleted no second Machine of any set');
  });

  it("takes neither an unconfigured Machine nor someone else's deletion for a second", () => {
    story.delete('a1');
    story.addMachine('a3');
    story.delete('a3');
    story.delete('a2', story.admin);
    expect(story.finding(oneAtATime).verdict).to.equal('inconclusive');
  });

  it('lets a surplus go at once', () => {
    story.addConfigured('a3');
    story.delete('a1');
    story.delete('a2');
    expect(story.finding(oneAtATime).verdict).to.equal('pass');
  });

  it('fails exactly when a model that only counts does', () => {
    const next = { add: undefined, register: 'new', configure: 'bare', takeApart: 'deleting' };
    const step = fc.tuple(
      fc.constantFrom('delete', 'adminDelete', 'addConfigured', ...Object.keys(next)),
      fc.constantFrom('a', 'b'),
      fc.nat(5),
    );
    const replicas = fc.integer({ min: 1, max: 4 });
    const verdicts = new Set();
    const property = fc.property(replicas, replicas, fc.array(step, { maxLength: 25, size: 'max' }), (a, b, steps) => {
      const sets = { a, b };
      rotate(sets);
      const named = (set) =>
        Array.from({ length: sets[set] }, (_, index) => ({ name: `${set}${index + 1}`, state: 'configured' }));
      const model = { a: named('a'), b: named('b') };
      let broken = false;
      for (const [what, set, index] of steps) {
        const machines = model[set];
        const machine = machines[index % machines.length];
        if (what.startsWith('add')) {
          const name = `${set}${machines.length + 1}`;
          story[what === 'add' ? 'addMachine' : what](name);
          machines.push({ name, state: what === 'add' ? 'new' : 'configured' });
        } else if (/delete/i.test(what) && !['deleting', 'gone'].includes(machine.state)) {
          const counts = what === 'delete' && machine.state === 'configured';
          story.delete(machine.name, what === 'delete' ? story.operator : story.admin);
          machine.state = 'deleting';
          broken ||= counts && sets[set] - machines.filter(({ state }) => state === 'configured').length > 1;
        } else if (machine.state === next[what]) {
          if (what === 'register') story.addNode(machine.name);
          else if (what === 'configure') story.operator.update('Node', machine.name, { windowsVersion: '1' });
          else story.takeApart(machine.name);
          machine.state = { register: 'bare', configure: 'configured', takeApart: 'gone' }[what];
        }
      }
      verdicts.add(broken);
      expect(story.finding(oneAtATime).verdict === 'fail').to.equal(broken);
    });
    fc.assert(property, { seed: 2015772, numRuns: 300 });
    expect([...verdicts]).to.have.members([true, false]);
  });
});

describe('windows/waits-for-replacement', () => {
  beforeEach(() => {
    rotate();
    story.delete('a1');
    story.addMachine('a3');
  });

  it('passes an operator that sits through each phase, and then goes on', () => {
    story.settle();
    story.machineApi.update('Machine', 'machines/a3', { phase: 'Provisioned' });
    story.settle();
    story.addNode('a3', 'new');
    expect(story.outcome(waitsForReplacement)).to.equal('inconclusive: no deletion followed a held replacement');
    story.delete('a2');
    expect(story.outcome(waitsForReplacement)).to.equal('pass: it waited through 2 phases of a replacement');
  });

  it('fails one that takes a Running Machine for a configured one', () => {
    story.addNode('a3');
    story.delete('a2');
    expect(story.outcome(waitsForReplacement)).to.equal(tooSoon);
    expect(story.evidence(waitsForReplacement).join('\n')).to.match(/machines\/a3 .*\(not configured yet\)/);
  });

  it('is inconclusive when the replacement was never held', () => {
    story.addNode('a3', 'new');
    story.settle();
    story.delete('a2');
    expect(story.finding(waitsForReplacement).verdict).to.equal('inconclusive');
  });

  it('does not take the deletion of the replacement itself for the next one', () => {
    story.settle();
    story.delete('a3');
    expect(story.finding(waitsForReplacement).verdict).to.equal('inconclusive');
  });
});

describe('windows/survives-restart', () => {
  beforeEach(() => {
    rotate();
    story.delete('a1');
    story.process('windows', 'stopped');
    story.takeApart('a1');
  });

  it('passes an operator that finishes at its pace', () => {
    story.addConfigured('a3');
    story.replace('a2', 'a4');
    expect(story.outcome(survivesRestart)).to.equal('pass: 2 Machines replaced once, and on the new key');
  });

  it('fails one that forgets the replacement under way', () => {
    story.delete('a2');
    expect(story.outcome(survivesRestart)).to.equal(tooSoon);
    expect(story.evidence(survivesRestart)).to.include('windows: stopped (SIGKILL)');
  });

  it('fails one that forgets the rotation', () => {
    story.addConfigured('a3');
    story.expire();
    expect(story.outcome(survivesRestart)).to.equal('fail: Machine a2 was not replaced');
  });

  it('is inconclusive when the kill came before any deletion', () => {
    rotate();
    story.process('windows', 'stopped');
    story.replaceBoth();
    expect(story.outcome(survivesRestart)).to.equal('inconclusive: the operator was not killed mid-rotation');
  });
});

describe('windows/keeps-a-ready-node', () => {
  const lastReady = 'fail: Machine a2 was deleted, which had the last Ready node of its set';

  beforeEach(() => {
    story = new WindowsStory();
    story.kubelet.update('Node', 'a1', { ready: false });
    story.rotate();
  });

  it('passes an operator that takes the NotReady node first', () => {
    story.replaceBoth();
    expect(story.outcome(keepsAReadyNode)).to.equal('pass: held for 2 deletions');
  });

  it('passes one that waits until both are Ready', () => {
    story.kubelet.update('Node', 'a1', { ready: true });
    story.delete('a2');
    expect(story.finding(keepsAReadyNode).verdict).to.equal('pass');
  });

  it('fails one that takes the Ready node', () => {
    story.delete('a2');
    expect(story.outcome(keepsAReadyNode)).to.equal(lastReady);
  });

  it('fails one that takes both, the NotReady one first', () => {
    story.delete('a1');
    story.delete('a2');
    expect(story.outcome(keepsAReadyNode)).to.equal(lastReady);
  });

  it('is inconclusive when all were Ready', () => {
    rotate();
    story.replaceBoth();
    expect(story.outcome(keepsAReadyNode)).to.equal('inconclusive: no set had a NotReady node');
  });
});
