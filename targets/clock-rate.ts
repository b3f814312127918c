// A target whose clock runs faster than the world's.
import { readFileSync } from 'node:fs';
import type { TargetRole } from './role.js';
import type { Target } from './target.js';

export const clockRateVariable = 'NLC_CLOCK_RATE';

// Only a program's delays shrink, and not its work or the API server's. These are enough for one with no delays.
const workMs = { settle: 500, progress: 5000 };

const shortened = (ms: number, work: number, rate: number): number =>
  Math.min(ms, Math.round(work + (ms - work) / rate));

function roleAt(role: TargetRole, rate: number): TargetRole {
  const { env, timing, recoveryMs } = role;
  return {
    ...role,
    env: { ...env, [clockRateVariable]: String(rate) },
    timing: {
      settleMs: shortened(timing.settleMs, workMs.settle, rate),
      progressMs: shortened(timing.progressMs, workMs.progress, rate),
    },
    recoveryMs: shortened(recoveryMs, workMs.progress, rate),
  };
}

export function atClockRate(target: Target, rate = 1): Target {
  if (rate === 1) return target;
  const roles = Object.entries(target.roles).map(([name, role]) => [name, roleAt(role, rate)] as const);
  return { ...target, roles: Object.fromEntries(roles) };
}

/** A program that was built with the overlay holds the variable's name, as does any other that reads it. */
export const readsClockRate = (path: string): boolean => readFileSync(path).includes(clockRateVariable);
