// The part of the page that says what ran: scenarios, the implementation and the digests.
import type { JSX } from 'preact';
import { seconds } from '../../helpers/history/narrate.js';
import type { ProfileResult } from '../../helpers/verdicts/judge.js';
import type { Report, ScenarioSummary } from '../report.js';
import { rightsLines } from '../rights.js';
import { plain } from '../terminal/text.js';
import {
  catalogueOf,
  clustersOf,
  digestCaveat,
  fakeHostsNotice,
  hostsOf,
  profileLabel,
  scenariosOf,
  settingsOf,
  standInsOf,
  timingsOf,
  worstOf,
} from '../wording.js';
import { scenarioAnchor } from './model.js';
import { findingsIn } from './places.js';
import { type Props, Result } from './results.js';

function Scenario({ report, scenario, index }: Props & { scenario: ScenarioSummary; index: number }): JSX.Element {
  const { id, title, durationMs, incomplete, faultsNotFired } = scenario;
  const findings = findingsIn(report, scenario);
  const facts = [seconds(durationMs), ...(report.runs.length > 1 ? clustersOf([scenario]) : [])];
  return (
    <details id={scenarioAnchor(index)}>
      <summary>
        <Result is={worstOf(findings) ?? 'skipped'} /> {id.split('/')[0]}: {plain(title)}{' '}
        <small>{plain(facts.join(', '))}</small>
      </summary>
      <ul class="findings">
        <li>
          <code>{id}</code>
        </li>
        {findings.map(({ verdict, requirement, reason }) => (
          <li>
            <Result is={verdict} /> <code>{requirement}</code> {plain(reason)}
          </li>
        ))}
        {incomplete && <li>It passes nothing, since {plain(incomplete)}.</li>}
        {faultsNotFired.map((fault) => (
          <li>An optional fault did not fire: {plain(fault)}</li>
        ))}
      </ul>
      <div class="explorer" />
    </details>
  );
}

export function Scenarios({ report }: Props): JSX.Element {
  return (
    <section id="scenarios">
      <h2>Scenarios</h2>
      <noscript>The time lines need JavaScript.</noscript>
      <p class="notice" role="alert" hidden>
        This report has no such scenario. The link may be from another run.
      </p>
      {report.scenarios.map((scenario, index) => (
        <Scenario report={report} scenario={scenario} index={index} />
      ))}
    </section>
  );
}

function Pairs({ pairs }: { pairs: [string, string][] }): JSX.Element {
  return (
    <dl>
      {pairs.map(([name, value]) => (
        <div>
          <dt>{plain(name)}</dt>
          <dd>{plain(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A role may be judged in one profile, and stood in for in another. */
function standInsPair(report: Report, profile: ProfileResult): [string, string][] {
  const scenarios = scenariosOf(report, profile);
  return scenarios.length > 0
    ? [[profileLabel(profile), `stand-ins: ${standInsOf(scenarios).join('; ') || 'none'}`]]
    : [];
}

export function Certification({ report }: Props): JSX.Element {
  const { target, suiteVersion, scenarios, runs, digests } = report;
  const pairs: [string, string][] = [
    ['name', target.name],
    ...Object.entries(target.identity),
    ['roles', target.roles.join(', ')],
    ...Object.entries(target.digests).map(([name, digest]): [string, string] => [name, `sha256:${digest}`]),
    ...settingsOf(report).map((setting): [string, string] => ['--set', setting]),
    ['suite', `nlc ${suiteVersion}, ${catalogueOf(report)}`],
    ['cluster', clustersOf(scenarios).join('; ')],
    ...(hostsOf(scenarios).includes('fake') ? [['hosts', fakeHostsNotice] as [string, string]] : []),
    ...report.profiles.flatMap((profile) => standInsPair(report, profile)),
    ['timing', timingsOf(scenarios).join('; ')],
    ...runs.map(({ startedAt, cluster, seed, shard }): [string, string] => [
      'run',
      `${startedAt} on ${cluster}, seed ${seed}${shard ? `, shard ${shard}` : ''}`,
    ]),
  ];
  return (
    <section id="certification">
      <h2>What was judged</h2>
      <Pairs pairs={pairs} />
      {rightsLines(report.rights).map((line) => (
        <p>{plain(line)}</p>
      ))}
      <h2>Evidence</h2>
      <p>
        <code>nlc check</code> compares these SHA-256 digests with the files, and judges them again. {digestCaveat}
      </p>
      <div class="digests" tabindex={0} role="group" aria-label="Digests">
        <Pairs pairs={Object.entries(digests)} />
      </div>
    </section>
  );
}
