import { makeBadge } from 'badge-maker';
import type { Report } from './report.js';
import { catalogueOf, clockRateOf, countingProfiles, profileName } from './wording.js';
import { xmlSafe } from './xml-safe.js';

const mostNamed = 2;

function standing(report: Report): { message: string; color: string } {
  const profiles = countingProfiles(report);
  const claims = profiles.filter(({ claimed }) => claimed).map(profileName);
  const conformant = profiles.filter(({ result }) => result === 'conformant').length;
  if (profiles.some(({ result }) => result === 'not-conformant')) return { message: 'not conformant', color: 'red' };
  if (conformant === 0) return { message: 'partial', color: 'lightgrey' };
  const noun = claims.length > 0 ? 'claimed profiles' : 'profiles';
  if (conformant < profiles.length)
    return { message: `${conformant} of ${profiles.length} ${noun} conformant`, color: 'green' };
  // A claim of one profile must not read as a claim of all.
  const named = claims.length > mostNamed ? `${claims.length} ${noun}` : claims.join(', ');
  return {
    message: profiles.length < report.profiles.length ? `conformant (${named})` : 'conformant',
    color: 'brightgreen',
  };
}

export function badgeSvg(report: Report): string {
  const { dialect } = report.target;
  const label = [
    `node lifecycle ${report.suiteVersion}`,
    catalogueOf(report),
    dialect && `dialect ${dialect}`,
    clockRateOf(report),
  ];
  return `${makeBadge({ label: xmlSafe(label.filter(Boolean).join(', ')), ...standing(report) })}\n`;
}
