// Fills the page's empty places with time lines, and follows links to events.
import { render } from 'preact';
import { type Address, addressIn, dataAnchor, linkTo, scenarioAnchor, type Timeline } from '../model.js';
import { Explorer } from './explorer.js';
import { Glance } from './glance.js';

const timelines = new Map<number, Promise<Timeline>>();

async function unpack(scenario: number): Promise<Timeline> {
  const base64 = document.getElementById(dataAnchor(scenario))?.textContent ?? '';
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(json).json()) as Timeline;
}

function timelineOf(scenario: number): Promise<Timeline> {
  const timeline = timelines.get(scenario) ?? unpack(scenario);
  timelines.set(scenario, timeline);
  return timeline;
}

let visits = 0;

async function explore(address: Address): Promise<void> {
  const details = document.getElementById(scenarioAnchor(address.scenario));
  const place = details?.querySelector('.explorer');
  if (!(details instanceof HTMLDetailsElement) || !place) return;
  details.dataset.drawn = 'true';
  details.open = true;
  render(<Explorer key={++visits} timeline={await timelineOf(address.scenario)} address={address} />, place);
}

async function follow(): Promise<void> {
  const address = addressIn(location.hash);
  if (!address) return;
  await explore(address);
  document.getElementById(scenarioAnchor(address.scenario))?.scrollIntoView();
}

function goTo(address: Address): void {
  if (location.hash === linkTo(address)) void follow();
  else location.hash = linkTo(address);
}

async function drawGlance(place: HTMLElement): Promise<void> {
  const address = addressIn(place.dataset.address ?? '');
  if (!address) return;
  const timeline = await timelineOf(address.scenario);
  render(<Glance timeline={timeline} failure={address.failure} onPick={(seq) => goTo({ ...address, seq })} />, place);
}

for (const details of document.querySelectorAll('details')) {
  details.addEventListener('toggle', () => {
    const address = addressIn(`#${details.id}`);
    if (address && !details.dataset.drawn) void explore(address);
  });
}

// A link to the place where the page already is changes no hash.
document.addEventListener('click', ({ target }) => {
  if (target instanceof Element && target.closest('a')?.hash === location.hash) void follow();
});
addEventListener('hashchange', () => void follow());

void Promise.all([...document.querySelectorAll<HTMLElement>('.glance')].map(drawGlance)).then(follow);
