import { mark, plainLines } from '../../reports/terminal/text.js';
import { diagnose } from '../../runner/doctor.js';
import { onInterruption } from '../interruption.js';

export async function doctor({ assets }: { assets?: string }): Promise<number> {
  onInterruption(() => process.exit(3));
  const diagnoses = await diagnose(assets);
  for (const [verdict, text] of diagnoses) console.log(`${mark(verdict)} ${plainLines(text)}`);
  return diagnoses.some(([verdict]) => verdict === 'fail') ? 2 : 0;
}
