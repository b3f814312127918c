// Saved runs made from hand-made histories.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogueVersion, readRun, scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { buildReport } from '../../reports/report.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { DrainStory } from '../support/drain-story.js';
import { newFolder } from '../support/nlc.js';

const { requirements } = builtInCatalogue;
export const uncordon = 'drain/uncordon-ack-true';
export const drain = 'drain/drain-ack-true';

/** Two core requirements, so that two histories can make a profile conformant. */
export const smallCatalogue = requirements.filter(({ id }) => id === uncordon || id === drain);

/** Whatever a report does with this, it must stay text. */
export const hostile = `</script><img src=x onerror=alert(1)> ]]> &bogus; &lt; "' | [a](b) \`c\` @d \u001b[2J \u202e \uffff`;

function storyOf(id, judges, nodes) {
  const story = new DrainStory(nodes);
  Object.assign(story.header.scenario, { id, title: id.slice(id.indexOf('/') + 1).replaceAll('-', ' '), judges });
  story.process('controller', 'started', { detail: 'controller.log' });
  story.changeConfig();
  return story;
}

export function passing(id = 'drain/a-rollout', judges = [uncordon], nodes = ['a']) {
  const story = storyOf(id, judges, nodes);
  for (const node of nodes) story.roll(node);
  return story;
}

/** An uncordon times out, and is acknowledged all the same. */
export function failing(id = 'drain/a-timeout', node = 'a', judges = [uncordon]) {
  const story = storyOf(id, judges, [node, 'bystander']);
  story.target(node);
  story.drain(node);
  const fault = story.fault('an uncordon times out');
  story.request('uncordon', node);
  story.controller.request('Node', {
    verb: 'patch',
    key: node,
    ...fault.hit('timeout-before-commit', 'unschedulable'),
  });
  story.acknowledge(node);
  return story;
}

/** Evictions go to a wrong path, so that no drain is ever acknowledged. */
export function refusedEvictions(id = 'drain/a-wrong-path', count = 70) {
  const story = storyOf(id, [drain], ['a']);
  story.request('drain', 'a');
  for (let sent = 0; sent < count; sent++) {
    const path = `/api/v1/namespaces/web/pods/pod-${sent % 2}/evict`;
    const key = `web/pod-${sent % 2}`;
    story.record({ type: 'refusal', actor: 'controller', method: 'POST', path, key, status: 404, unknownPath: true });
  }
  story.expire();
  return story;
}

let runs = 0;

/** `planned` are the stories of all shards. What none of them judges is not selected. */
export function saveRun(stories, { planned = stories, target = {}, log = 'a line of the log\n', ...plan } = {}) {
  const folder = newFolder();
  const entryFor = (id) => {
    const scenarios = planned.map(({ header }) => header.scenario).filter(({ judges }) => judges.includes(id));
    return { scenarios: scenarios.map((scenario) => scenario.id), skipped: scenarios[0] ? undefined : 'not selected' };
  };
  writePlan(folder, {
    format: 'nlc-run',
    version: 1,
    suiteVersion: '0.1.0',
    catalogueVersion,
    startedAt: new Date(Date.UTC(2026, 0, 1, 0, 0, runs++)).toISOString(),
    seed: 7,
    cluster: 'local',
    again: ['--seed', '7'],
    target: {
      name: 'mine',
      identity: { version: 'abc123' },
      roles: ['controller'],
      digests: { controller: '1'.repeat(64) },
      expectedFailures: {},
      ...target,
    },
    level: 'core',
    named: [],
    requirements: Object.fromEntries(requirements.map(({ id }) => [id, entryFor(id)])),
    ...plan,
  });
  for (const story of stories) {
    const own = scenarioFolder(folder, story.header.scenario.id);
    const header = { ...story.header, cluster: { ...story.header.cluster, kind: plan.cluster ?? 'local' } };
    mkdirSync(own, { recursive: true });
    writeFileSync(
      join(own, 'history.jsonl'),
      [header, ...story.ended()].map((line) => `${JSON.stringify(line)}\n`).join(''),
    );
    writeFileSync(join(own, 'controller.log'), log);
  }
  return folder;
}

/** A shard for each story. */
export const saveShards = (stories, options = {}) =>
  stories.map((story, position) =>
    saveRun([story], {
      planned: stories,
      shard: { index: position + 1, count: stories.length, scenarios: [story.header.scenario.id] },
      ...options,
    }),
  );

export const runsIn = (...folders) => folders.map((folder) => readRun(folder, () => undefined));

export const reportOn = (...folders) => buildReport(smallCatalogue, runsIn(...folders));

export const resultFor = (report, id) => report.requirements.find((result) => result.id === id);

export const textOf = (folder, file) => readFileSync(join(folder, file), 'utf8');

export function edit(folder, file, change) {
  const [before, after] = [textOf(folder, file), change(textOf(folder, file))];
  if (before === after) throw new Error(`the edit left ${file} as it was`);
  writeFileSync(join(folder, file), after);
}

export const editJson = (folder, file, change) =>
  edit(folder, file, (text) => {
    const value = JSON.parse(text);
    change(value);
    return JSON.stringify(value);
  });
