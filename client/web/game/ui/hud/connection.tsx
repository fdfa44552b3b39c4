// How the connection is doing.

import { useRef } from "preact/hooks";
import { Borders, CloseReason, Queued } from "throng-client";

import { sentence } from "../../journal";
import type { Meter } from "../../meter";
import { remember } from "../../storage";
import { Act, useGame, useOpening } from "../parts";

/** Without a snapshot for this long, the player is told. */
const LAG_MS = 2000;

export function Connection({ leave }: { leave(): void }) {
  const { client } = useGame();
  const { closed, me, stats } = client;
  const heard = useRef({ snapshots: 0, atMs: 0 });
  if (heard.current.snapshots !== stats.snapshots)
    heard.current = { snapshots: stats.snapshots, atMs: performance.now() };
  useOpening(() => {
    // A reload must not take the character back from whoever has it now.
    if (closed) remember("tab", "character");
    if (closed?.reason === CloseReason.LEFT) leave();
  }, closed);
  if (me && performance.now() < heard.current.atMs + LAG_MS) return null;
  const place = client.latest(Queued)?.place;
  const waiting = me
    ? "The server does not answer. Waiting…"
    : stats.snapshots > 0
      ? client.interruption?.reason === CloseReason.TRANSFERRED
        ? "Travelling…"
        : "The connection is lost. Reconnecting…"
      : "Entering the world…";
  return (
    <div class="veil">
      <div class="dialog frame stack" role="alert">
        <p>
          {closed
            ? sentence(client.resumeRefusal?.message ?? CloseReason.text(closed.reason))
            : place && !me
              ? `The realm is full. You are number ${place} in the queue.`
              : waiting}
        </p>
        {!closed && client.failedSockets > 3 && (
          <p class="problem">
            The server's gateway does not let this page in. It may be full, or a proxy may not pass WebSockets and the
            Host header.
          </p>
        )}
        <Act on={closed ? leave : () => client.close()}>{closed ? "Back" : "Leave"}</Act>
      </div>
    </div>
  );
}

export function Overlay({ meter: { reading } }: { meter: Meter }) {
  const { client } = useGame();
  const { stats, me, entities } = client;
  const regions = client.latest(Borders)?.regions.length ?? 0;
  const rows = {
    Ping: `${stats.rttMs.toFixed(0)} ms`,
    Down: `${(reading.bytesIn / 1000).toFixed(1)} kB/s`,
    Up: `${(reading.bytesOut / 1000).toFixed(1)} kB/s`,
    Shard: regions > 1 ? `${stats.shard} of ${regions}` : stats.shard,
    "In view": entities.size,
    Corrections: stats.corrections,
    Frames: `${reading.fps.toFixed(0)} /s`,
    Update: `${reading.updateMs.toFixed(2)} ms`,
    Longest: `${reading.worstMs.toFixed(1)} ms`,
    Place: me ? `${me.pose.x.toFixed(1)} ${me.pose.y.toFixed(1)}` : "",
  };
  return (
    <dl class="overlay" aria-label="Overlay">
      {Object.entries(rows).map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd data-name={name}>{value}</dd>
        </>
      ))}
    </dl>
  );
}
