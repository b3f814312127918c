import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Mark, PageLog } from '../model.js';
import { When } from './panels.js';

interface LogDialogProps {
  log: PageLog;
  mark?: Mark;
  startedAt: string;
  onClose: () => void;
}

function placeOf({ gap }: PageLog, written: number | undefined): string {
  if (written === undefined) return 'Nothing says when these lines were written, so the log opens at its start.';
  if (written === 0) return 'The log was still empty at this event. Its first line is marked.';
  if (written === gap?.line) return 'The event falls in the part that is left out.';
  return `Line ${gap && written > gap.line ? written + gap.shift : written} is marked. It is the last before this event.`;
}

/** The log, at the moment of the event. */
export function LogDialog({ log, mark, startedAt, onClose }: LogDialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const lines = useMemo(() => log.text.split(/(?<=\n)/), [log]);
  const position = mark && log.positions.findLast(([seq]) => seq <= mark.seq)?.[1];
  const written = position === undefined ? undefined : Math.min(position, lines.length);
  const marked = Math.max(0, (written ?? 0) - 1);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => dialog.current?.querySelector('pre mark')?.scrollIntoView({ block: 'center' }), [marked]);
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={log.name}>
      <form method="dialog">
        <strong>{log.name}</strong> <button>Close</button>
      </form>
      {mark && (
        <p>
          <When mark={mark} startedAt={startedAt} /> <b>{mark.actor}</b> {mark.text}
          <small>{placeOf(log, written)}</small>
        </p>
      )}
      <pre tabindex={0} autofocus>
        {written === undefined
          ? log.text
          : [lines.slice(0, marked).join(''), <mark>{lines[marked]}</mark>, lines.slice(marked + 1).join('')]}
      </pre>
    </dialog>
  );
}
