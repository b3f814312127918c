export interface Figure {
  what: string;
  value: number;
  unit: string;
  goal?: { atMost: number } | { atLeast: number };
}

const rounded = (value: number): string =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

function againstGoal({ value, goal }: Figure): string {
  if (!goal) return '';
  const [bound, met] =
    'atMost' in goal
      ? [`at most ${rounded(goal.atMost)}`, value <= goal.atMost]
      : [`at least ${rounded(goal.atLeast)}`, value >= goal.atLeast];
  return `goal ${bound}: ${met ? 'met' : 'MISSED'}`;
}

export function figureLine(figure: Figure): string {
  const { what, value, unit } = figure;
  return `  ${what.padEnd(52)} ${rounded(value).padStart(8)} ${unit.padEnd(9)} ${againstGoal(figure)}`.trimEnd();
}
