// One self-contained page. The results are plain HTML, and a script draws the time lines from packed data.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { SavedRun } from '../../helpers/history/saved-run.js';
import { gzipParts } from '../../helpers/system/gzip.js';
import { packageRoot } from '../../helpers/system/package.js';
import { logsOf } from '../logs.js';
import type { Report, ScenarioSummary } from '../report.js';
import { plain } from '../terminal/text.js';
import { catalogueOf, clustersOf, coverageNotice, tally, titleOf, unmetClaim } from '../wording.js';
import { dataAnchor } from './model.js';
import { withEvidenceIn } from './places.js';
import { Certification, Scenarios } from './record.js';
import { Failures, Profiles, type Props, Requirements } from './results.js';
import { Stories } from './story.js';
import { timelineJson } from './timeline.js';

const built = (name: string): string => readFileSync(join(packageRoot, 'dist/reports/page/browser', name), 'utf8');

/** In base64 no text from the cluster can end its element. */
function packed(report: Report, scenario: ScenarioSummary, run: SavedRun | undefined): string {
  const history = run?.histories.get(scenario.id);
  if (!run || !history) throw new Error(`the history of ${scenario.id} is not at hand`);
  const timeline = timelineJson(history, withEvidenceIn(report, scenario), logsOf(run, scenario.id));
  return gzipParts(timeline).toString('base64');
}

function Heading({ report }: Props): JSX.Element {
  const { requirements, scenarios, runs, suiteVersion } = report;
  const facts = [
    tally(requirements),
    ...clustersOf(scenarios),
    runs[0]?.startedAt.slice(0, 10),
    `nlc ${suiteVersion}`,
    catalogueOf(report),
  ];
  const notice = coverageNotice(report);
  return (
    <header>
      <nav>
        <a href="#requirements">Requirements</a> <a href="#scenarios">Scenarios</a>{' '}
        <a href="#certification">What was judged</a>
      </nav>
      <h1>
        <small>Node lifecycle conformance</small> {plain(titleOf(report))}
      </h1>
      <p class="aside">{plain(facts.join(' · '))}</p>
      {notice && <p>{notice}</p>}
      {report.profiles
        .flatMap((profile) => unmetClaim(report, profile) ?? [])
        .map((claim) => (
          <p>{plain(claim)}</p>
        ))}
    </header>
  );
}

/** The page may run `script` and nothing else, and load nothing. */
export function Head({ title, script }: { title: string; script?: string }): JSX.Element {
  const scripts = script ? `'sha256-${createHash('sha256').update(script).digest('base64')}'` : "'none'";
  const policy = `default-src 'none'; script-src ${scripts}; style-src 'unsafe-inline'; img-src data:`;
  return (
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta http-equiv="Content-Security-Policy" content={policy} />
      <title>{title}</title>
      <link rel="icon" href="data:," />
      <style dangerouslySetInnerHTML={{ __html: built('style.css') }} />
    </head>
  );
}

export function pageHtml(report: Report, runs: readonly SavedRun[]): string {
  const script = built('main.js');
  const page = (
    <html lang="en">
      <Head title={`${plain(titleOf(report))}: node lifecycle conformance`} script={script} />
      <body>
        <Heading report={report} />
        <main>
          <Profiles report={report} />
          <Failures report={report} />
          <Stories report={report} verdict="inconclusive" />
          <Requirements report={report} />
          <Scenarios report={report} />
          <Certification report={report} />
        </main>
        {report.scenarios.map((scenario, index) => (
          <script type="text/plain" id={dataAnchor(index)}>
            {packed(report, scenario, runs[scenario.run])}
          </script>
        ))}
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
