import type { Change } from '../../../helpers/history/history.js';

export const requestsDrain = ({ before, after }: Change<'Node'>): boolean =>
  after?.desiredDrain?.startsWith('drain-') === true && after.desiredDrain !== before?.desiredDrain;

/** The acknowledgement of an uncordon that is still the node's request. */
export const releases = ({ before, after }: Change<'Node'>): boolean =>
  after?.lastAppliedDrain?.startsWith('uncordon-') === true &&
  after.lastAppliedDrain !== before?.lastAppliedDrain &&
  after.lastAppliedDrain === after.desiredDrain;
