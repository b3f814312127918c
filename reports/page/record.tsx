// The part of the page that says what ran: scenarios, the implementation and the digests.
import type { JSX } from 'preact';
import { seconds } from '../../helpers/history/narrate.js';
import type { ScenarioSummary } from '../report.js';
import { plain } from '../terminal/text.js';
import { catalogueOf, clustersOf, digestCaveat, having, standInsOf, timingsOf } from '../wording.js';
import { scenarioAnchor } from './model.js';
import { findingsIn } from './places.js';
import { type Props, Result } from './results.js';

function Scenario({ report, scenario, index }: Props & { scenario: ScenarioSummary; index: number }): JSX.Element {
  const { id, title, durationMs, incomplete, faultsNotFired } = scenario;
  const findings = findingsIn(report, scenario);
  const worst = (['fail', 'inconclusive', 'pass'] as const).find((verdict) => having(findings, verdict).length > 0);
  const facts = [seconds(durationMs), ...(report.runs.length > 1 ? clustersOf([scenario]) : [])];
  return (
    <details id={scenarioAnchor(index)}>
      <summary>
        <Result is={worst ?? 'skipped'} /> {id.split('/')[0]}: {plain(title)} <small>{plain(facts.join(', '))}</small>
      </summary>
      <ul class="findings">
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

export function Certification({ report }: Props): JSX.Element {
  const { target, suiteVersion, scenarios, runs, digests } = report;
  const pairs: [string, string][] = [
    ['name', target.name],
    ...Object.entries(target.identity),
    ['roles', target.roles.join(', ')],
    ...Object.entries(target.digests).map(([name, digest]): [string, string] => [name, `sha256:${digest}`]),
    ['suite', `nlc ${suiteVersion}, ${catalogueOf(report)}`],
    ['cluster', clustersOf(scenarios).join('; ')],
    ['stand-ins', standInsOf(scenarios).join('; ') || 'none'],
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
