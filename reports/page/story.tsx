// The part of the page that tells of failures and of inconclusive verdicts.
import type { JSX } from 'preact';
import type { PlacedFinding, RequirementResult } from '../../helpers/verdicts/judge.js';
import { diagnosisLines, replayCommand } from '../story.js';
import { plain, plainLines } from '../terminal/text.js';
import { having, pastBug, remarkOn } from '../wording.js';
import { type Props, ScenarioLinks } from './links.js';
import { clock, linkTo } from './model.js';
import { addressOf, storyOf } from './places.js';

function Diagnosis({ report, finding }: Props & { finding: PlacedFinding }): JSX.Element {
  const { log, logEnd, evidence } = finding;
  const address = addressOf(report, finding);
  return (
    <dl class="diagnosis">
      {diagnosisLines(finding).map(([label, text]) => (
        <div>
          <dt>{label}</dt>
          <dd>{plainLines(text)}</dd>
        </div>
      ))}
      {logEnd && address && (
        <div>
          <dt>end of the log</dt>
          <dd>
            <a href={linkTo({ ...address, seq: evidence?.at(-1)?.seq, log })}>{plain(logEnd.path)}</a>
            <pre>{plainLines(logEnd.lines.join('\n'))}</pre>
          </dd>
        </div>
      )}
    </dl>
  );
}

function Story({ report, result }: Props & { result: RequirementResult }): JSX.Element | null {
  const finding = storyOf(report, result);
  const address = finding && addressOf(report, finding);
  if (!finding || !address) return null;
  const remark = remarkOn(result);
  return (
    <article class={result.verdict === 'fail' ? 'story failure' : 'story doubt'} id={result.id}>
      <h3>
        <code>{result.id}</code> {plain(finding.reason)}
      </h3>
      <p>
        Promise: {result.promise} {remark && <em>({plain(remark)})</em>}
      </p>
      {address.failure !== undefined && <div class="glance" data-address={linkTo(address)} />}
      <ol class="evidence">
        {finding.evidence?.map(({ seq, ms, actor, text, note }) => (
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
      <Diagnosis report={report} finding={finding} />
      <p class="aside">
        In <ScenarioLinks report={report} findings={having(result.findings, result.verdict)} />
        <br />
        Again: <code>{plain(replayCommand(finding, report.runs[finding.run]?.again ?? []))}</code>
        <br />
        {result.bug && (
          <a class="outward" href={result.bug}>
            {pastBug}
          </a>
        )}
      </p>
    </article>
  );
}

const sections = { fail: ['failures', 'Failures'], inconclusive: ['inconclusive', 'Inconclusive'] } as const;

export function Stories({ report, verdict }: Props & { verdict: keyof typeof sections }): JSX.Element | null {
  const weight = ({ counted, failedAsExpected }: RequirementResult): number => Number(counted && !failedAsExpected);
  const told = having(report.requirements, verdict)
    .filter((result) => storyOf(report, result))
    .sort((a, b) => weight(b) - weight(a));
  if (told.length === 0) return null;
  const [id, heading] = sections[verdict];
  return (
    <section id={id}>
      <h2>{heading}</h2>
      {told.map((result) => (
        <Story report={report} result={result} />
      ))}
    </section>
  );
}
