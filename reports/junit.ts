import XmlBuilder from 'fast-xml-builder';
import { catalogueVersionOf } from '../helpers/history/saved-run.js';
import type { RequirementResult } from '../helpers/verdicts/judge.js';
import type { Report } from './report.js';
import { colourlessStory } from './terminal/failure.js';
import { clockNotice, explained, having, isScenarioOf, titleOf, unique } from './wording.js';
import { xmlSafe as text } from './xml-safe.js';

/** Requirements share scenarios, so a scenario counts once however many of them read it. */
function secondsFor({ scenarios }: Report, results: RequirementResult[]): string {
  const findings = results.flatMap((result) => result.findings);
  const played = scenarios.filter((scenario) => findings.some((finding) => isScenarioOf(scenario, finding)));
  return (played.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000).toFixed(3);
}

function totals(report: Report, results: RequirementResult[]): object {
  return {
    '@tests': results.length,
    '@failures': having(results, 'fail').length,
    '@errors': having(results, 'inconclusive').length,
    '@skipped': having(results, 'skipped').length,
    '@time': secondsFor(report, results),
  };
}

function outcome(report: Report, result: RequirementResult): object {
  const message = { '@message': text(explained(result)) };
  const findings = having(result.findings, result.verdict);
  const stories = (): string => findings.map((one) => colourlessStory(report, one)).join('\n\n');
  switch (result.verdict) {
    case 'fail':
      return { failure: { ...message, '#': text(stories()) } };
    case 'inconclusive':
      return {
        error: { ...message, '@type': 'inconclusive', '#': text(stories()) },
        // Prow counts an error as a failure, but shows none of its text.
        'system-err': text(`inconclusive: ${explained(result)}\n\n${stories()}`.trim()),
      };
    case 'skipped':
      return { skipped: message };
    case 'pass':
      return {
        'system-out': text(
          findings.map(({ scenario, cluster, reason }) => `${scenario} on ${cluster}: ${reason}`).join('\n'),
        ),
      };
  }
}

export function junitXml(report: Report): string {
  const { requirements } = report;
  const notice = clockNotice(report);
  const testsuite = unique(requirements.map(({ suite }) => suite)).map((name) => {
    const results = requirements.filter(({ suite }) => suite === name);
    const testcase = results.map((result) => ({
      '@name': result.id,
      '@classname': `${name}.${result.role}`,
      '@time': secondsFor(report, [result]),
      ...outcome(report, result),
    }));
    const property = [
      { '@name': 'catalogueVersion', '@value': catalogueVersionOf(report) },
      ...(notice ? [{ '@name': 'clockRate', '@value': notice }] : []),
    ];
    return { '@name': name, ...totals(report, results), properties: { property }, testcase };
  });
  const testsuites = { '@name': text(titleOf(report)), ...totals(report, requirements), testsuite };
  const builder = new XmlBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    textNodeName: '#',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({ testsuites })}`;
}
