#!/usr/bin/env bash
# Records the server during one `throng bench` scenario, and writes a flamegraph.
#
#   perf/flamegraph.sh SCENARIO [--players N] [--shards N] [--io ...] [--map FILE]
#
# It needs perf (Debian: linux-perf) and inferno (`cargo install inferno`). To see the kernel's
# share, run it as root or set kernel.perf_event_paranoid to 1.
set -euo pipefail

readonly RECORD_SECONDS=8

fail() {
  echo "error: $1" >&2
  exit 1
}

[ $# -ge 1 ] || fail "name a scenario: perf/flamegraph.sh ingress|world|crowd|full [bench flags]"
command -v perf >/dev/null || fail "perf is missing; install it (Debian: apt-get install linux-perf)"
command -v inferno-flamegraph >/dev/null || fail "inferno is missing; run: cargo install inferno"

root=$(cd "$(dirname "$0")/.." && pwd)
(cd "$root" && cargo build --release --quiet --package throng)
target=$(cd "$root" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
out="$target/perf/$1"
mkdir -p "$target/perf"

: >"$out.log"
"$target/release/throng" bench "$@" --seconds $((RECORD_SECONDS + 2)) 2>>"$out.log" &
bench=$!
trap 'kill "$bench" 2>/dev/null || true' EXIT

# The benchmark names the server's process once every bot has joined.
until server=$(grep -oP 'server pid \K[0-9]+' "$out.log"); do
  kill -0 "$bench" 2>/dev/null || fail "the benchmark ended early: $(tail -n 1 "$out.log")"
  sleep 0.1
done
perf record --quiet --freq 999 --call-graph fp --pid "$server" --output "$out.data" -- sleep "$RECORD_SECONDS"
wait "$bench" || fail "the benchmark failed: $(tail -n 1 "$out.log")"

perf script --input "$out.data" --no-inline | inferno-collapse-perf --kernel >"$out.folded"
inferno-flamegraph --title "throng bench $*" --colors java --minwidth 0.1 <"$out.folded" >"$out.svg"
echo "wrote $out.svg" >&2
