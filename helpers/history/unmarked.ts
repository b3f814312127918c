// Histories and plans from before these fields existed said the same in fixed words, which stay as they were written.
import type { HistoryEvent } from './events.js';

export function withMarks(event: HistoryEvent): HistoryEvent {
  if (event.type === 'fault' && event.description.startsWith('watch')) return { ...event, onWatch: true };
  if (event.type === 'host' && event.detail.startsWith('D-Bus ')) return { ...event, dbus: true };
  const busy = event.type === 'expiry' && event.held.find((held) => held.startsWith('the machine is too busy'));
  return busy ? { ...event, busy } : event;
}

export const saidNeedsLab = (skipped: string | undefined): boolean => skipped?.endsWith('it needs a lab run') ?? false;
