import { expect } from 'chai';
import fc from 'fast-check';
import { commandStem, pointsIn } from '../../runner/explore/points.js';
import { describePoint, describeSchedule } from '../../runner/explore/schedule.js';
import { candidatesFor, distinct, likeliestFirst, pairsOf, shardOf } from '../../runner/explore/space.js';
import { trialId } from '../../runner/explore/trial.js';
import { rollout } from '../../suites/drain/workload.js';
import { DrainStory } from '../support/drain-story.js';
import { HostStory } from '../support/host-story.js';

const pointsOf = (story, role, from = 0) => pointsIn(story.history(), role, new Map([['rollout', [from, Infinity]]]));
const named = (points) => points.map(describePoint).map((text) => text.replace(' in rollout', ''));

function rolled() {
  const story = new DrainStory(['a', 'b']);
  story.addPod('a', 'web');
  story.changeConfig();
  story.roll('a', 'web');
  story.roll('b');
  return story;
}

describe('the points of a history', () => {
  it("are the role's writes, and a second node's are like the first's", () => {
    const points = pointsOf(rolled(), 'controller');
    expect(points).to.have.length(12);
    expect(named(distinct(points))).to.deep.equal([
      'update machineconfigpools worker target',
      'update nodes desiredConfig',
      'update nodes unschedulable = true',
      'create pods/eviction',
      'update nodes lastAppliedDrain = drain-…',
      'update nodes unschedulable = false',
      'update nodes lastAppliedDrain = uncordon-…',
    ]);
  });

  it('leave out reads, refused writes, the harness, and what came before the step', () => {
    const story = rolled();
    const start = story.events.length;
    story.controller.get('Node', 'a');
    story.controller.request('Node', { verb: 'patch', key: 'a', status: 409 });
    story.cordon('a', story.admin);
    expect(pointsOf(story, 'controller', start)).to.deep.equal([]);
    expect(pointsOf(story, 'daemon')).to.deep.equal([]);
  });

  it('count a write that changes no fact among all writes to its resource', () => {
    const story = new DrainStory();
    story.controller.request('Node', { verb: 'update', key: 'a', status: 409 });
    story.cordon('a');
    story.controller.request('Node', { verb: 'patch', key: 'a' });
    expect(named(pointsOf(story, 'controller'))).to.include('update nodes #3');
  });

  it('tell a command before a reboot from the same one after it', () => {
    const story = new HostStory([]);
    story.boot('a');
    for (const path of ['/etc/a', '/etc/b']) story.run('a', `rpm -qf ${path}`, 'read');
    story.host('a', 'boot', 'booted');
    story.run('a', 'rpm -qf /etc/a', 'read');
    expect(named(distinct(pointsOf(story, 'daemon')))).to.deep.equal(['rpm -qf', 'rpm -qf #3']);
  });

  it('name a command without what differs between runs', () => {
    const lines = ['rpm-ostree cleanup -r', 'rpm-ostree kargs --append=a=1', 'systemctl enable a.service', 'logger'];
    expect(lines.map(commandStem)).to.deep.equal([
      'rpm-ostree cleanup -r',
      'rpm-ostree kargs',
      'systemctl enable',
      'logger',
    ]);
  });
});

describe('the space of a workload', () => {
  const candidates = candidatesFor(rollout, 'controller', pointsOf(rolled(), 'controller'));
  const texts = (some) => some.map(({ schedule }) => describeSchedule(schedule));
  const at = (point) =>
    candidates.filter(({ schedule }) => describePoint(schedule) === point).map(({ schedule }) => schedule.disturbance);

  it('has every fault at each write, and the moves that would change something there', () => {
    const faults = ['timeout-before-commit', 'timeout-after-commit', 'stale-watch', 'kill'];
    const roleMoves = ['add-role', 'remove-role', 'change-role'];
    expect(at('update machineconfigpools worker target in rollout')).to.deep.equal(faults);
    expect(at('create pods/eviction in rollout')).to.deep.equal([
      ...faults,
      'slow-pod',
      ...roleMoves,
      'uncordon',
      'delete-node',
      'pause',
    ]);
    expect(at('the end of rollout')).to.deep.equal([...roleMoves, 'cordon', 'delete-node']);
  });

  it('pairs a condition with what comes under it, the nearest first', () => {
    const points = pointsOf(rolled(), 'controller');
    const pairs = likeliestFirst(pairsOf(candidatesFor(rollout, 'controller', points), points), 1);
    const [targeting, eviction] = ['update nodes desiredConfig in rollout', 'create pods/eviction in rollout'];
    expect(texts(pairs.slice(0, 12))).to.include(
      `drain:controller stale-watch at ${targeting}, and timeout-after-commit at ${targeting}`,
    );
    expect(texts(pairs))
      .to.include(`drain:controller stale-watch at ${targeting}, and kill at ${eviction}`)
      .and.not.include(`drain:controller slow-pod at ${eviction}, and kill at ${targeting}`);
    expect(new Set(pairs.map(({ schedule }) => schedule.disturbance))).to.have.all.keys('stale-watch', 'slow-pod');
    expect(new Set(pairs.map(({ schedule }) => trialId(schedule))).size).to.equal(pairs.length);
  });

  it('gives each schedule a folder of its own', () => {
    expect(new Set(candidates.map(({ schedule }) => trialId(schedule))).size).to.equal(candidates.length);
  });

  it('starts with faults on writes that act, in an order that the seed repeats', () => {
    expect(texts(likeliestFirst(candidates, 1))[0]).to.match(
      /(timeout|stale|slow).* (unschedulable|desiredConfig|pods)/,
    );
    expect(likeliestFirst(candidates.toReversed(), 1)).to.deep.equal(likeliestFirst(candidates, 1));
    expect(texts(likeliestFirst(candidates, 2))).to.not.deep.equal(texts(likeliestFirst(candidates, 1)));
  });

  it('puts each schedule in one shard, however its point was counted', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 99 }), (count, nth) => {
        const shards = candidates.map(({ schedule }) => shardOf(schedule, count));
        expect(new Set(shards)).to.have.all.keys(Array.from({ length: count }, (_, index) => index + 1));
        expect(candidates.map(({ schedule }) => shardOf({ ...schedule, nth }, count))).to.deep.equal(shards);
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});
