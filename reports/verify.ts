// Compares what a folder's reports claim with what its evidence gives.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { parseStored, readStored } from '../helpers/history/reader.js';
import { type SavedRun, sha256 } from '../helpers/history/saved-run.js';
import { SetupError } from '../helpers/system/setup-error.js';
import { textOf } from '../helpers/system/user-file.js';
import { kubectlRules, parseYaml } from '../helpers/system/yaml-document.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import { certificateOf, certificateVersion } from './certificate.js';
import { reportFiles, runPath } from './layout.js';
import { buildReport, evidenceDigests, type Report } from './report.js';
import { profileName } from './wording.js';

const bytesAtOnce = 1024 * 1024;

const digests = z.record(z.string(), z.string());

// Reasons and evidence lines are left out: their wording may differ between versions of nlc.
const claimsSchema = z.object({
  version: z.literal(1),
  suiteVersion: z.string(),
  catalogueVersion: z.number().default(1),
  replacedSuites: z.unknown().optional(),
  target: z.unknown(),
  runs: z.unknown(),
  exitCode: z.number(),
  profiles: z.array(z.object({ suite: z.string(), role: z.string(), result: z.string() })),
  requirements: z.array(
    z.object({
      id: z.string(),
      level: z.string(),
      verdict: z.string(),
      counted: z.boolean(),
      expectedFailure: z.string().optional(),
      failedAsExpected: z.boolean(),
      liveOnly: z.boolean(),
      clusters: z.array(z.string()),
      findings: z.array(z.object({ scenario: z.string(), verdict: z.string() })),
    }),
  ),
  scenarios: z.array(z.object({ id: z.string(), cluster: z.unknown(), roles: z.unknown(), timing: z.unknown() })),
  digests,
  reports: digests.optional(),
});
type Claims = z.infer<typeof claimsSchema>;

export interface Verification {
  differences: string[];
  /** The only files that changed are histories that were cut off, which accounts for verdicts that differ. */
  onlyCutOff: boolean;
}

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function shown(value: unknown): string {
  if (value === undefined) return 'nothing';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.length > 100 ? `${text.slice(0, 100)}…` : text;
}

function labelOf(key: string, item: unknown): string {
  if (!isContainer(item) || !/^\d+$/.test(key)) return key;
  if (typeof item.suite === 'string') return `${item.suite}:${shown(item.role)}`;
  return shown(item.id ?? item.name ?? item.scenario ?? key);
}

function mismatches(file: string, claimed: unknown, actual: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(claimed, actual)) return [];
  if (!isContainer(claimed) || !isContainer(actual))
    return [`${file} gives ${shown(claimed)} for ${path.join(' > ')}, but the evidence gives ${shown(actual)}`];
  return Object.keys({ ...claimed, ...actual }).flatMap((key) =>
    mismatches(file, claimed[key], actual[key], [...path, labelOf(key, actual[key] ?? claimed[key])]),
  );
}

function readClaims(folder: string): Claims {
  const path = join(folder, reportFiles.json);
  if (!existsSync(path)) throw new SetupError(`${path} is missing. Restore it from a copy, or run nlc report.`);
  return parseStored(claimsSchema, readStored(path).toString(), path, 1);
}

/** Git may give a text file other line ends, which changes nothing that it says. Such a file gets its listed digest. */
function asListed(
  folder: string,
  listed: Record<string, string>,
  found: Record<string, string>,
): Record<string, string> {
  const differsInLineEnds = (file: string): boolean => {
    const content = readStored(join(folder, file));
    return ['\n', '\r\n'].some((lineEnd) => digestWith(lineEnd, content) === listed[file]);
  };
  return Object.fromEntries(
    Object.entries(found).map(([file, digest]) => {
      const own = listed[file];
      return [file, own !== undefined && own !== digest && differsInLineEnds(file) ? own : digest];
    }),
  );
}

function digestWith(lineEnd: string, content: Buffer): string {
  const hash = createHash('sha256');
  for (let start = 0, end; start < content.length; start = end) {
    end = start + bytesAtOnce;
    // Never between CR and LF.
    if (content[end] === 10) end++;
    hash.update(content.toString('latin1', start, end).replace(/\r?\n/g, lineEnd), 'latin1');
  }
  return hash.digest('hex');
}

/** Pairs of a file and what happened to it. */
function fileChanges(listed: Record<string, string>, found: Record<string, string>): [string, string][] {
  return Object.keys({ ...listed, ...found })
    .filter((file) => listed[file] !== found[file])
    .map((file) => {
      if (!(file in found)) return [file, `${file} is missing`];
      return [file, `${file} ${file in listed ? 'does not match its digest' : 'is not listed'} in ${reportFiles.json}`];
    });
}

/** A report that was left out of the folder is not missed. */
function reportChanges(folder: string, listed: Record<string, string>): [string, string][] {
  const present = Object.values(reportFiles).filter(
    (file) => file !== reportFiles.json && existsSync(join(folder, file)),
  );
  const found = Object.fromEntries(present.map((file) => [file, sha256(readStored(join(folder, file)))]));
  return fileChanges(listed, asListed(folder, listed, found)).filter(([file]) => file in found);
}

const asYaml = ({ value }: { value: unknown }): unknown => value;

function certificateMismatches(folder: string, report: Report): string[] {
  const path = join(folder, reportFiles.certificate);
  if (!existsSync(path)) return [];
  let json: string;
  try {
    const rules = { ...kubectlRules, uniqueKeys: true, key: asYaml, value: asYaml };
    const documents = parseYaml(textOf(readStored(path), path), path, rules);
    json = JSON.stringify(documents.length === 1 ? documents[0]?.value : null);
  } catch {
    throw new SetupError(`${path} is damaged: it is not YAML. Restore it from a copy, or run nlc report.`);
  }
  const claimed = parseStored(z.record(z.string(), z.unknown()), json, path, certificateVersion);
  return mismatches(reportFiles.certificate, { catalogueVersion: 1, ...claimed }, asStored(certificateOf(report)));
}

export const hasReports = (folder: string): boolean =>
  Object.values(reportFiles).some((file) => existsSync(join(folder, file)));

/** Saved reports cannot speak of requirements that came after them. */
function catalogueThen(
  catalogue: readonly Requirement[],
  claimedIds: string[],
  runs: readonly SavedRun[],
): Requirement[] {
  const ids = new Set([...claimedIds, ...runs.flatMap(({ plan }) => Object.keys(plan.requirements))]);
  return [...ids].flatMap((id) => catalogue.find((requirement) => requirement.id === id) ?? []);
}

function outgrownProfiles(then: Report, now: Report): string[] {
  const conformant = ({ profiles }: Report): string[] =>
    profiles.filter(({ result }) => result === 'conformant').map(profileName);
  return conformant(then)
    .filter((name) => !conformant(now).includes(name))
    .map((name) => `${name} is called conformant, but the run lacks core requirements of this version of nlc`);
}

/** `now` is the judgement of `runs` by all that the catalogue has for their version. */
export function verify(
  folder: string,
  catalogue: readonly Requirement[],
  runs: readonly SavedRun[],
  now: Report,
): Verification {
  const { digests: listed, reports = {}, ...claimed } = readClaims(folder);
  const then = catalogueThen(
    catalogue,
    claimed.requirements.map(({ id }) => id),
    runs,
  );
  const idsOf = (all: { id: string }[]): string[] => all.map(({ id }) => id);
  const report = isDeepStrictEqual(idsOf(then), idsOf(now.requirements)) ? now : buildReport(then, runs);
  const { digests: found, ...actual } = claimsSchema.parse(asStored(report));
  const evidence = asListed(folder, listed, found);
  const files = [...fileChanges(listed, evidence), ...reportChanges(folder, reports)];
  const cutOff = runs.flatMap((run, index) => run.cutOff.map((file) => runPath(index, runs.length) + file));
  const differences = [
    ...files.map(([, change]) => change),
    ...mismatches(reportFiles.json, claimed, actual),
    ...outgrownProfiles(report, now),
  ];
  return {
    // Once something differs, the certificate would only say it again.
    differences: differences.length > 0 ? differences : certificateMismatches(folder, { ...report, digests: evidence }),
    onlyCutOff: files.length > 0 && files.every(([file]) => cutOff.includes(file)),
  };
}

/** What was done to the evidence since a report on it was last written. A report that cannot be read says nothing. */
export function changedEvidence(folder: string, runs: readonly SavedRun[]): string[] {
  try {
    const listed = readClaims(folder).digests;
    return fileChanges(listed, asListed(folder, listed, evidenceDigests(runs))).map(([, change]) => change);
  } catch (error) {
    if (error instanceof SetupError) return [];
    throw error;
  }
}
