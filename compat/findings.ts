import type { History } from '../helpers/history/history.js';
import { faultsNotFired } from '../helpers/verdicts/finding.js';

export const unfiredFaults = (history: History, optional: boolean): string[] => faultsNotFired(history, { optional });
