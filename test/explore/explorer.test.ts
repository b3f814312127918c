import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { History } from '../../helpers/history/history.js';
import { findingIn } from '../../helpers/verdicts/finding.js';
import { judgeTogether } from '../../helpers/verdicts/judge.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { areasFor, explorationPlan, saveExploration } from '../../runner/explore/exploration-plan.js';
import { Explorer } from '../../runner/explore/explorer.js';
import { describeSchedule } from '../../runner/explore/schedule.js';
import { drainAckTrue } from '../../suites/drain/requirements/drain-ack-true.js';
import { recovers } from '../../suites/drain/requirements/recovers.js';
import { DrainStory } from '../support/drain-story.js';
import { newFolder } from '../support/nlc.js';

const selected = [drainAckTrue, recovers];

function sound(story) {
  story.changeConfig();
  for (const node of story.nodes) story.roll(node);
  story.reportUpdated();
}

const falseAck = (node) => (story) => {
  story.request('drain', node);
  story.acknowledge(node);
};

/** Explores a controller whose histories are told by `behave`, and judges what was saved. */
async function explored(behave) {
  const areas = areasFor(builtInCatalogue, selected);
  const histories = new Map();
  const played = [];
  const explorer = new Explorer(areas, selected, {
    seed: 1,
    owns: () => true,
    discard: ({ id }) => histories.delete(id),
    confirmed: () => undefined,
    changed: () => undefined,
  });
  await explorer.explore(2, async ({ id, schedule, judges }, judged) => {
    played.push(id);
    const story = new DrainStory(['a-1', 'a-2']);
    (behave(describeSchedule(schedule), id.includes('replay'), explorer) ?? sound)(story);
    const scenario = { id, title: id, level: 'core', judges, watches: [recovers.id] };
    const events = story.ended();
    events.at(-1).stoppedEarly = story.stoppedEarly;
    const history = new History({ ...story.header, scenario }, events);
    histories.set(id, history);
    const findings = judged.flatMap((requirement) => findingIn(history, requirement) ?? []);
    return { history, findings, steps: new Map([['rollout', [0, Infinity]]]), missed: false };
  });
  const folder = newFolder();
  const entries = Object.fromEntries(selected.map(({ id }) => [id, { scenarios: [] }]));
  const start = { level: 'core', named: [], target: { expectedFailures: {} }, requirements: entries };
  const kept = saveExploration(builtInCatalogue, folder, explorationPlan(start, areas), areas, selected, explorer);
  const plan = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8'));
  const run = { plan, histories: new Map(kept.map((id) => [id, histories.get(id)])) };
  const judgement = judgeTogether(selected, [run]);
  const verdicts = judgement.requirements.map(({ verdict }) => verdict);
  return { ...judgement, verdicts, area: areas[0], groups: explorer.groups.all, played, kept };
}

const cordonLost = (name) => /timeout-before-commit at .* unschedulable = true/.test(name);

describe('an exploration', () => {
  it('tries the whole space of a sound target, and passes no safety promise by that', async () => {
    const { exitCode, verdicts, area, kept, profiles } = await explored(() => undefined);
    expect([exitCode, ...verdicts, profiles[0].result]).to.deep.equal([0, 'skipped', 'pass', 'partial']);
    expect(area.tried).to.equal(area.size).and.be.above(40);
    expect(kept).to.deep.equal(['drain/controller-undisturbed']);
  });

  it('merges twins that differ in names alone, and replays one of them', async () => {
    const { exitCode, groups, played, kept } = await explored((name) =>
      cordonLost(name) ? falseAck('a-1') : /kill at .* unschedulable = true/.test(name) ? falseAck('a-2') : undefined,
    );
    expect(exitCode).to.equal(1);
    expect(groups.map(({ seen }) => seen.length)).to.deep.equal([2]);
    expect(played.filter((id) => id.includes('replay'))).to.have.length(1);
    expect(kept).to.have.length(2);
  });

  it('leaves a failure that no replay repeats inconclusive', async () => {
    const { exitCode, requirements } = await explored((name, replay) =>
      cordonLost(name) && !replay ? falseAck('a-1') : undefined,
    );
    expect(exitCode).to.equal(3);
    expect(requirements[0].reason).to.match(/while it was schedulable, but no replay has shown it again$/);
  });

  it('turns to a twin when the first failed does not repeat', async () => {
    const { exitCode, groups } = await explored((name, replay) =>
      (cordonLost(name) && !replay) || name.includes('pause at update nodes desiredConfig')
        ? falseAck('a-1')
        : undefined,
    );
    expect([exitCode, groups[0].proof.trial.schedule.disturbance]).to.deep.equal([1, 'pause']);
  });

  it("fails the suite's liveness promise for a trial that does not converge", async () => {
    const stuck = (story) => [story.request('drain', 'a-1'), story.expire()];
    const { verdicts } = await explored((name) => (cordonLost(name) ? stuck : undefined));
    expect(verdicts).to.deep.equal(['skipped', 'fail']);
  });

  for (const [what, tell, reason] of [
    [
      'in which the harness broke',
      (story) => story.record({ type: 'trouble', message: 'etcd is gone' }),
      /etcd is gone/,
    ],
    ['that stalled where no promise tells', (story) => story.expire(), /the target stalled/],
  ]) {
    it(`is inconclusive after a trial ${what}`, async () => {
      const { exitCode, requirements } = await explored((name) => (cordonLost(name) ? tell : undefined));
      expect(exitCode).to.equal(3);
      expect(requirements[1].reason).to.match(reason);
    });
  }

  it('is inconclusive for a target that does nothing', async () => {
    const { verdicts, played } = await explored(() => () => undefined);
    expect(verdicts).to.deep.equal(['inconclusive', 'inconclusive']);
    expect(played).to.have.length(1);
  });

  it('reports what the undisturbed run breaks once, and explores for the rest', async () => {
    const { groups, area, exitCode } = await explored(() => (story) => [falseAck('a-1')(story), sound(story)]);
    expect([exitCode, groups[0].seen.length]).to.deep.equal([1, 1]);
    expect(area.tried).to.equal(area.size);
  });

  it('goes on judging what the undisturbed run broke by chance, though that cut the run short', async () => {
    let runs = 0;
    const cutShort = (story) => [falseAck('a-1')(story), (story.stoppedEarly = 'all had failed')];
    const { exitCode, groups } = await explored((name) =>
      ++runs === 1 ? cutShort : cordonLost(name) ? falseAck('a-1') : undefined,
    );
    expect([exitCode, groups[0].proof?.trial.schedule.disturbance]).to.deep.equal([1, 'timeout-before-commit']);
  });

  it('starts no trial after its end, and still replays what had failed', async () => {
    const { exitCode, area } = await explored((name, _, explorer) => {
      if (!cordonLost(name)) return undefined;
      explorer.finish();
      return falseAck('a-1');
    });
    expect(exitCode).to.equal(1);
    expect(area.tried).to.be.below(12);
  });
});
