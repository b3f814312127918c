// The part of the page that gives results: profiles and requirements.
import type { JSX } from 'preact';
import type { RequirementResult } from '../../helpers/verdicts/judge.js';
import { plain } from '../terminal/text.js';
import { explained, having, profileLabel, remarkOnProfile, requirementsOf, verdicts } from '../wording.js';
import { type Props, ScenarioLinks } from './links.js';
import { profileAnchor } from './model.js';
import { storyOf } from './places.js';
import { Stories } from './story.js';

export type { Props };

export const Result = ({ is }: { is: string }): JSX.Element => <span class={`result ${is}`}>{is}</span>;

export const Failures = ({ report }: Props): JSX.Element => <Stories report={report} verdict="fail" />;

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
          <li class={profile.result} id={profileAnchor(profile)}>
            <strong>{plain(profileLabel(profile))}</strong> <Result is={profile.result} />
            <small>{remarkOnProfile(report, profile)}</small>
            <small>core: {counts('core')}</small>
            {counts('extended') && <small>extended: {counts('extended')}</small>}
          </li>
        );
      })}
    </ul>
  );
}

function RequirementRow({ report, result }: Props & { result: RequirementResult }): JSX.Element {
  const { id, verdict, level, promise, clusters, findings } = result;
  const hasStory = storyOf(report, result) !== undefined;
  return (
    <tr id={hasStory ? undefined : id}>
      <td>
        <Result is={verdict} />
      </td>
      <td>
        <code>{hasStory ? <a href={`#${id}`}>{id}</a> : id}</code>
        {verdict !== 'skipped' && <small>{promise}</small>}
      </td>
      <td>{level}</td>
      <td>
        {plain(explained(result))}
        {verdict === 'pass' && (
          <small class="where">
            In <ScenarioLinks report={report} findings={findings} />
          </small>
        )}
      </td>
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
