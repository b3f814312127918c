export const settleFloorMs = 250;
const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
export const durationPattern = /^(\d+(?:\.\d+)?)(ms|s|m|h)$/;

export function durationMs(duration: string): number {
  const [, amount, unit = ''] = durationPattern.exec(duration) ?? [];
  return Number(amount) * (unitMs[unit] ?? NaN);
}
