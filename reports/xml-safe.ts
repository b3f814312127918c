import { plainLines } from './terminal/text.js';

/** Takes out the characters that XML cannot hold, even escaped. The writers escape the rest. */
export const xmlSafe = (text: string): string => plainLines(text).replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');
