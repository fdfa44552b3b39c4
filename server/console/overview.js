// The first page: how the server is doing.

import { call } from "./api.js";
import { SECONDS, drawChart } from "./chart.js";
import { badge, byId, clock, element, meter, table } from "./dom.js";

/** @typedef {{name: string, level: string, value: number, threshold: number, unit: string, evidence: string}} Check */
/** @typedef {{resource: string, runs_out_in_s: number | null}} Forecast */
/** @typedef {{checks: Check[], forecasts: Forecast[]}} Status */
/** @typedef {{name: string, canary: boolean, players: number, casts: number, cast_success: number | null, blocked_casts: number, damage: number, errors: number}} Zone */
/** @typedef {{creature: number, kind: string, enemies: {entity: number, character: number | null, threat: number}[]}} Threats */
/** @typedef {{shard: number, players: number, tick_ms: number, shedding: number, systems_ms: Record<string, number>}} Shard */
/** @typedef {{budget_ms: number, points: import("./chart.js").Point[], zones: Zone[], threats: Threats[], timeline: import("./chart.js").Moment[]}} Telemetry */

/** @param {Status} status @returns {Promise<void>} */
export async function drawOverview(status) {
  const [telemetry, { shards }] = /** @type {[Telemetry, {shards: Shard[]}]} */ (await Promise.all([call(`telemetry?seconds=${SECONDS}`), call("shards")]));
  drawChecks(status);
  drawFigures(telemetry);
  drawTables(telemetry, shards);
  const moments = telemetry.timeline.map((it) => element("li", "", element("span", "faint", clock(it.at_s)), badge(it.kind, it.kind), element("span", "", it.text)));
  byId("timeline").replaceChildren(...moments);
}

/** @param {Status} status */
function drawChecks({ checks, forecasts }) {
  const raised = checks.filter((it) => it.level !== "healthy");
  byId("alerts").replaceChildren(...raised.map((it) => element("p", it.level, element("b", "", it.name), it.evidence)));
  byId("checks").replaceChildren(...checks.map((it) => {
    const row = element("div", "", meter(it.level, it.value / it.threshold, it.name), element("span", "faint", it.value, " / ", it.threshold));
    row.title = it.unit;
    return row;
  }));
  const ends = forecasts.map(({ resource, runs_out_in_s: seconds }) => {
    return `${resource.replace("_", " ")} ${seconds === null ? "is not running out" : `runs out in ${Math.ceil(seconds / 60).toLocaleString("en")} min`}`;
  });
  byId("forecasts").textContent = ends.length > 0 ? `At this rate, ${ends.join(", ")}.` : "Telemetry is off, or has only just begun.";
}

/** @param {Telemetry} telemetry */
function drawFigures({ points, timeline, budget_ms: budget }) {
  const now = points.at(-1) ?? {};
  /** @type {[string, number, string][]} */
  const figures = [
    ["Players", now.players, now.queued ? `and ${now.queued} waiting` : ""],
    ["Entities", now.entities, ""],
    ["Tick", Number(now.tick_ms?.toFixed(2)), `of ${budget} ms`],
    ["Datagrams", now.datagrams_in + now.datagrams_out, "a second"],
    ["Round trip", now.rtt_ms, "ms"],
    ["Ledger", now.ledger_ms, "ms"],
    ["Memory", Math.round(now.rss_bytes / 2 ** 20), "MiB"],
  ];
  byId("figures").replaceChildren(...figures.map(([name, value, unit]) => {
    return element("div", "card", element("small", "", name), element("b", "", value || 0, " ", element("small", "", unit)));
  }));
  drawChart(byId("tick-chart"), points, timeline, [{ key: "tick_max_ms", label: "longest", tone: "c1" }, { key: "tick_ms", label: "mean", tone: "c0" }], budget);
  drawChart(byId("event-chart"), points, timeline, [
    { key: "transactions", label: "transactions", tone: "c3" },
    { key: "hits", label: "hits", tone: "c1" },
    { key: "casts", label: "casts", tone: "c0" },
  ]);
  drawChart(byId("error-chart"), points, timeline, [
    { key: "failed_casts", label: "failed casts", tone: "c2" },
    { key: "errors", label: "errors", tone: "bad" },
    { key: "spikes", label: "late ticks", tone: "c1" },
  ]);
}

/** @param {Telemetry} telemetry @param {Shard[]} shards */
function drawTables({ zones, threats, budget_ms: budget }, shards) {
  byId("zones").replaceChildren(table(["Zone", "Players", "Casts", "Success", "Blocked", "Damage", "Errors"], zones.map((it) => {
    const share = it.cast_success;
    const success = share === null ? "–" : meter(share < 0.2 ? "bad" : share < 0.5 ? "warn" : "good", share, `${Math.round(100 * share)}%`);
    return [element("span", "", `${it.name} `, it.canary ? badge("deploy", "canary") : ""), it.players, it.casts, success, it.blocked_casts, it.damage, it.errors];
  }), "Nobody is playing."));

  byId("shards").replaceChildren(table(["#", "Players", "Tick, ms", "Most in"], shards.map((it) => {
    const [most] = Object.entries(it.systems_ms).sort((one, other) => other[1] - one[1])[0];
    return [it.shard, it.players, meter(it.shedding ? "bad" : "c0", it.tick_ms / budget, it.tick_ms.toFixed(2)), it.shedding ? badge("bad", "sheds") : most];
  }), "There is no sample yet."));

  byId("threats").replaceChildren(table(["Creature", "Enemy", "Threat"], threats.flatMap(({ kind, enemies }) => enemies.map((it, place) => [
    place === 0 ? kind : "",
    it.character === null ? `#${it.entity}` : `id:${it.character}`,
    meter(place === 0 ? "bad" : "c2", it.threat / Math.max(enemies[0].threat, 1), it.threat),
  ])), "No creature is fighting."));
}
