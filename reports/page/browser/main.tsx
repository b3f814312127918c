// Fills the page's empty places with time lines. The address says which scenario is open, and all that it shows.
import { render } from 'preact';
import { type Address, addressIn, dataAnchor, linkTo, scenarioAnchor, type Timeline } from '../model.js';
import { Explorer, type Move } from './explorer.js';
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

const scenarios = [...document.querySelectorAll<HTMLDetailsElement>('#scenarios details')];
const notice = document.querySelector<HTMLElement>('#scenarios > .notice');
// Browsers ignore a page that writes its address too often, as a key that is held down would.
const restMs = 150;
/** By hash, what the user left it by. */
const departures = new Map<string, HTMLElement>();
let shown: Address | undefined;
let arrivals = 0;
let writing: number | undefined;

async function show(address: Address | undefined): Promise<void> {
  shown = address;
  for (const [position, details] of scenarios.entries()) {
    details.open = position === address?.scenario;
    const place = details.querySelector('.explorer');
    if (place && !details.open) render(null, place);
  }
  const place = address && scenarios[address.scenario]?.querySelector('.explorer');
  if (!address || !place) return;
  const timeline = await timelineOf(address.scenario);
  if (shown === address) render(<Explorer timeline={timeline} address={address} arrival={arrivals} go={go} />, place);
}

function go(address: Address, move: Move): void {
  clearTimeout(writing);
  const write = (): void => history[move === 'step' ? 'pushState' : 'replaceState'](null, '', linkTo(address));
  if (move === 'repeat') writing = setTimeout(write, restMs);
  else if (linkTo(address) !== location.hash) write();
  if (notice) notice.hidden = true;
  void show(address);
}

async function follow(): Promise<void> {
  clearTimeout(writing);
  const { hash } = location;
  const address = addressIn(hash);
  const isLost = hash.startsWith('#scenario-') && !scenarios[address?.scenario ?? -1];
  const wasOpen = shown !== undefined;
  if (notice) notice.hidden = !isLost;
  arrivals += 1;
  await show(address);
  const departure = address ? undefined : departures.get(hash);
  departures.delete(hash);
  if (isLost) notice?.scrollIntoView({ block: 'center' });
  else if (address && address.seq === undefined) scenarios[address.scenario]?.scrollIntoView();
  else if (departure) departure.focus();
  // The scenario that has closed took its room with it.
  else if (!address && wasOpen) (document.getElementById(hash.slice(1)) ?? document.body).scrollIntoView();
}

function jump(hash: string): void {
  if (location.hash === hash) void follow();
  else location.hash = hash;
}

async function drawGlance(place: HTMLElement): Promise<void> {
  const address = addressIn(place.dataset.address ?? '');
  if (!address) return;
  const timeline = await timelineOf(address.scenario);
  const onPick = (seq: number): void => jump(linkTo({ ...address, seq }));
  render(<Glance timeline={timeline} failure={address.failure} onPick={onPick} />, place);
  // On a narrow screen not all of it fits, and the evidence is at its end.
  place.querySelector('.chart')?.scrollTo({ left: place.querySelector('.sheet')?.scrollWidth });
}

function toggled(details: HTMLDetailsElement, scenario: number): void {
  if (details.open === (shown?.scenario === scenario)) return;
  if (details.open) {
    const summary = details.querySelector('summary');
    if (summary && !shown) departures.set(location.hash, summary);
    go({ scenario }, 'step');
    summary?.scrollIntoView({ block: 'nearest' });
  } else {
    history.pushState(null, '', '#scenarios');
    void show(undefined);
  }
}

// Before this script came, the user may have opened one.
const opened = scenarios.findIndex(({ open }) => open);
if (opened >= 0 && !addressIn(location.hash)) history.pushState(null, '', `#${scenarioAnchor(opened)}`);
scenarios.forEach((details, position) => details.addEventListener('toggle', () => toggled(details, position)));

document.addEventListener(
  'click',
  ({ target }) => {
    const source = target instanceof Element ? target.closest<HTMLElement>('a[href^="#"], .glance .mark') : null;
    if (!source) return;
    // A link to the place where the page already is changes no hash.
    if (source instanceof HTMLAnchorElement && source.hash === location.hash) return void follow();
    if (source instanceof HTMLAnchorElement) departures.delete(source.hash);
    departures.set(location.hash, source);
  },
  { capture: true },
);
addEventListener('hashchange', () => void follow());

void Promise.all([...document.querySelectorAll<HTMLElement>('.glance')].map(drawGlance)).then(async () => {
  // The glances have pushed the browser's own target down.
  if (!addressIn(location.hash)) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  await follow();
});
