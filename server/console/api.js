// The admin API. The token lasts as long as the tab.

const KEY = "throng-token";

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} token An empty one signs out. */
export function setToken(token) {
  sessionStorage.setItem(KEY, token.trim());
}

/** @returns {boolean} */
export function hasToken() {
  return Boolean(sessionStorage.getItem(KEY));
}

let node = "";

/** @param {string} name The node of a cluster that further calls are about. Without one it is the console's own. */
export function chooseNode(name) {
  node = name;
}

/**
 * The answers are described in /openapi.json.
 * @param {string} route @param {string} [method] @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function call(route, method = "GET", body = undefined) {
  const response = await fetch(`api/v1/${route}`, {
    method,
    headers: { authorization: `Bearer ${sessionStorage.getItem(KEY)}`, "content-type": "application/json", ...(node && { "throng-node": node }) },
    body: JSON.stringify(body),
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Refusal(response.status, answer?.message ?? response.statusText);
  return answer;
}
