// Takes the place of node-fetch in the bundle of client-node.
export default globalThis.fetch;
export const Headers = globalThis.Headers;
export class AbortError extends Error {}
export class FetchError extends Error {}
