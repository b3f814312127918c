import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clock, type Mark, type Timeline } from '../model.js';

export function EventPanel({ mark, note, onLog }: { mark: Mark; note?: string; onLog?: () => void }): JSX.Element {
  return (
    <div class="event">
      <p aria-live="polite">
        <time>{clock(mark.ms)}</time> <b>{mark.actor}</b> {mark.text} {note && <mark>{note}</mark>}
      </p>
      <p class="aside">
        Line {mark.seq + 2} of history.jsonl {onLog && <button onClick={onLog}>Open {mark.log}</button>}
      </p>
      <dl>
        {mark.fields.map(([name, value, earlier]) => (
          <div class={earlier === undefined ? '' : 'changed'}>
            <dt>{name}</dt>
            <dd>
              {value} {earlier !== undefined && <small>was {earlier}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function LogDialog({ log, onClose }: { log: Timeline['logs'][number]; onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={log.name}>
      <form method="dialog">
        <strong>{log.name}</strong> <button>Close</button>
      </form>
      <pre tabindex={0} autofocus>
        {log.text}
      </pre>
    </dialog>
  );
}
