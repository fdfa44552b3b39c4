// The nodes of a cluster. The rest of the console shows the one that is chosen, and its realm.

import { chooseNode } from "./api.js";
import { badge, button, byId, element, table } from "./dom.js";

/** @typedef {{realm: number, remaining_ms: number, maps: string[]}} Lease */
/** @typedef {{name: string, role: string, realms: number[], version: string, health: string, entry: string, silent_s: number | null, players: number, tick_ms: number, addresses: string[], leases: Lease[], realm: {name: string, term: number | null} | null}} Member */

/** @param {Member} node @returns {string} */
function duty({ realm, realms, role, addresses, leases }) {
  if (realm) return `realm ${realms[0]}, ${realm.name}: ${realm.term === null ? "standby" : "active"}`;
  if (role === "login") return addresses.join(" ");
  return leases.map((it) => `realm ${it.realm}: ${it.remaining_ms ? it.maps.join(" ") || "no shared map" : "no lease"}`).join(", ");
}

/** @param {{node: string, nodes: Member[]} | null} cluster */
export function drawNodes(cluster) {
  byId("nodes-card").hidden = !cluster;
  if (!cluster) return;
  byId("nodes").replaceChildren(table(["Node", "Role", "State", "Players", "Tick, ms", "Version", "Duty"], cluster.nodes.map((it) => {
    const isSilent = it.silent_s !== null;
    const name = it.name === cluster.node || isSilent ? element("b", "", it.name) : button(it.name, () => chooseNode(it.name));
    const state = isSilent ? badge("critical", "silent") : badge(it.health, it.entry === "open" ? it.health : it.entry);
    return [name, it.role, state, it.players, it.tick_ms, it.version, duty(it)];
  }), ""));
}
