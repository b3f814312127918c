// The part of the page that gives results: profiles, failures and requirements.
import type { JSX } from 'preact';
import type { PlacedFinding, RequirementResult } from '../../helpers/verdicts/judge.js';
import type { Report } from '../report.js';
import { plain } from '../terminal/text.js';
import { againCommand, explained, having, profileName, remarkOn, requirementsOf, verdicts } from '../wording.js';
import { clock, linkTo } from './model.js';
import { addressOf } from './places.js';

export interface Props {
  report: Report;
}

export const Result = ({ is }: { is: string }): JSX.Element => <span class={`result ${is}`}>{is}</span>;

function ScenarioLink({ report, finding }: Props & { finding: PlacedFinding }): JSX.Element {
  const address = addressOf(report, finding);
  const name = plain(finding.scenario + (report.runs.length > 1 ? ` (${finding.cluster})` : ''));
  return address ? <a href={linkTo({ ...address, seq: finding.evidence?.at(-1)?.seq })}>{name}</a> : <>{name}</>;
}

export function Profiles({ report }: Props): JSX.Element {
  return (
    <ul class="profiles" aria-label="Profiles">
      {report.profiles.map((profile) => {
        const results = requirementsOf(report, profile);
        const counts = (level: string): string => {
          const own = results.filter((result) => result.level === level);
          const present = verdicts.filter((verdict) => having(own, verdict).length > 0);
          return present.map((verdict) => `${having(own, verdict).length} ${verdict}`).join(', ');
        };
        return (
          <li class={profile.result}>
            <strong>{profileName(profile)}</strong> <Result is={profile.result} />
            <small>core: {counts('core')}</small>
            {counts('extended') && <small>extended: {counts('extended')}</small>}
          </li>
        );
      })}
    </ul>
  );
}

function Failure({ report, result }: Props & { result: RequirementResult }): JSX.Element | null {
  const [failure, ...others] = having(result.findings, 'fail');
  const address = failure && addressOf(report, failure);
  if (!failure || !address) return null;
  const remark = remarkOn(result);
  return (
    <article class="failure" id={result.id}>
      <h3>
        <code>{result.id}</code> {plain(failure.reason)}
      </h3>
      <p>
        Promise: {result.promise} {result.bug && <a href={result.bug}>A public bug that broke it</a>}{' '}
        {remark && <em>({plain(remark)})</em>}
      </p>
      <div class="glance" data-address={linkTo(address)} />
      <ol class="evidence">
        {failure.evidence?.map(({ seq, ms, actor, text, note }) => (
          <li>
            <a href={linkTo({ ...address, seq })}>
              <time>{clock(ms)}</time> <b>{plain(actor)}</b>{' '}
              <span>
                {plain(text)} {note && <mark>{plain(note)}</mark>}
              </span>
            </a>
          </li>
        ))}
      </ol>
      <p class="aside">
        In <ScenarioLink report={report} finding={failure} />
        {others.map((other) => (
          <>
            , <ScenarioLink report={report} finding={other} />
          </>
        ))}
        <br />
        Again: <code>{plain(againCommand(report.runs[failure.run]?.again ?? [], result.id, failure.schedule))}</code>
      </p>
    </article>
  );
}

export function Failures({ report }: Props): JSX.Element | null {
  const weight = ({ counted, failedAsExpected }: RequirementResult): number => Number(counted && !failedAsExpected);
  const failed = having(report.requirements, 'fail').sort((a, b) => weight(b) - weight(a));
  if (failed.length === 0) return null;
  return (
    <section id="failures">
      <h2>Failures</h2>
      {failed.map((result) => (
        <Failure report={report} result={result} />
      ))}
    </section>
  );
}

function RequirementRow({ report, result }: Props & { result: RequirementResult }): JSX.Element {
  const { id, verdict, level, promise, clusters, findings } = result;
  const [doubt] = verdict === 'inconclusive' ? having(findings, verdict) : [];
  const address = doubt && addressOf(report, doubt);
  const link = verdict === 'fail' ? `#${id}` : address && linkTo(address);
  return (
    <tr>
      <td>
        <Result is={verdict} />
      </td>
      <td>
        <code>{link ? <a href={link}>{id}</a> : id}</code>
        {verdict !== 'skipped' && <small>{promise}</small>}
      </td>
      <td>{level}</td>
      <td>{plain(explained(result))}</td>
      <td>{plain(clusters.join(', '))}</td>
    </tr>
  );
}

export function Requirements({ report }: Props): JSX.Element {
  const skippedLast = report.requirements.toSorted(
    (a, b) => Number(a.verdict === 'skipped') - Number(b.verdict === 'skipped'),
  );
  return (
    <section id="requirements">
      <h2>Requirements</h2>
      <table>
        <thead>
          <tr>
            {['Verdict', 'Requirement', 'Level', 'Reason', 'Cluster'].map((heading) => (
              <th>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {skippedLast.map((result) => (
            <RequirementRow report={report} result={result} />
          ))}
        </tbody>
      </table>
    </section>
  );
}
