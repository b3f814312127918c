import { type OverlayOptions, writeOverlay } from '../../runner/clock/overlay.js';

/** The path alone goes to the standard output, for `go build -overlay "$(nlc overlay)"`. */
export async function overlay(options: OverlayOptions): Promise<void> {
  console.log(await writeOverlay(options));
}
