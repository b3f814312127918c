import { makeBadge } from 'badge-maker';
import type { Report } from './report.js';
import { catalogueOf } from './wording.js';
import { xmlSafe } from './xml-safe.js';

function standing({ profiles }: Report): { message: string; color: string } {
  const conformant = profiles.filter(({ result }) => result === 'conformant').length;
  if (profiles.some(({ result }) => result === 'not-conformant')) return { message: 'not conformant', color: 'red' };
  if (conformant === 0) return { message: 'partial', color: 'lightgrey' };
  if (conformant === profiles.length) return { message: 'conformant', color: 'brightgreen' };
  return { message: `${conformant} of ${profiles.length} profiles conformant`, color: 'green' };
}

export function badgeSvg(report: Report): string {
  return `${makeBadge({ label: xmlSafe(`node lifecycle ${report.suiteVersion}, ${catalogueOf(report)}`), ...standing(report) })}\n`;
}
