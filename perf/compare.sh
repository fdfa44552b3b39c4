#!/usr/bin/env bash
# Compares two commits by the instructions that the kernels of `cargo bench` take. They do no I/O and
# are built for x86-64-v3, so a busy machine changes nothing. It fails if one has grown by over 2%.
#
#   perf/compare.sh OLD [NEW [FILTER]]
#
# NEW is HEAD by default. FILTER is a regular expression, such as `shard|movement`.
set -euo pipefail

readonly TOLERATED_PERCENT=2

fail() {
  echo "error: $1" >&2
  exit 1
}

[ $# -ge 1 ] || fail "name a commit to compare with: perf/compare.sh OLD [NEW [FILTER]]"
command -v valgrind >/dev/null || fail "valgrind is missing; install it (Debian: apt-get install valgrind)"
cd "$(dirname "$0")/.."
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
unset RUSTFLAGS
out=$CARGO_TARGET_DIR/perf/compare
filter=${3:-}

# Prints the path of that commit's benchmark, which is built once.
build() {
  local commit built
  commit=$(git rev-parse --verify --quiet "$1^{commit}") || fail "$1 is no commit"
  if [ ! -x "$out/$commit" ]; then
    rm -rf "$out/tree" && mkdir -p "$out/tree"
    git archive "$commit" | tar --extract --touch --directory "$out/tree"
    built=$(cd "$out/tree" && cargo bench --package throng-benches --bench kernels --no-run --locked --message-format json-render-diagnostics |
      grep -oP '"executable":"\K[^"]+') || fail "$1 does not build"
    cp "$built" "$out/$commit"
  fi
  echo "$out/$commit"
}

# Takes a benchmark and a kernel, and counts one iteration. Of a staged shard, only its own part counts.
count() {
  local iteration='criterion::bencher::Bencher*::iter*' scope
  case $2 in
    shard/*) scope=(--zero-before="$iteration" --toggle-collect="*::timed_${2##*/}") ;;
    *) scope=(--toggle-collect="$iteration") ;;
  esac
  valgrind --tool=callgrind --child-silent-after-fork=yes --callgrind-out-file=/dev/null "${scope[@]}" "$1" --test --exact "$2" 2>&1 |
    grep -oP 'Collected : \K[0-9]+' || fail "$2 has failed under valgrind"
}

old=$(build "$1")
new=$(build "${2:-HEAD}")
# Neither the peers, nor the one that waits for another thread.
kernels=$("$new" --list | sed -n 's/: benchmark$//p' | grep -E "$filter" | grep -Ev 'two_threads|sealing/(ring|chacha)') ||
  fail "no kernel matches $filter"
status=0
printf '%-32s %12s %12s %8s\n' kernel old new change
for kernel in $kernels; do
  count "$old" "$kernel" >"$out/count" &
  after=$(count "$new" "$kernel")
  wait $!
  before=$(<"$out/count")
  [ "$after" -gt 0 ] || fail "nothing was counted of $kernel"
  change=$(awk -v old="$before" -v new="$after" 'BEGIN { printf old ? "%+.1f%%" : "new", old ? 100 * (new - old) / old : 0 }')
  printf '%-32s %12d %12d %8s\n' "$kernel" "$before" "$after" "$change"
  ((before == 0 || 100 * after <= (100 + TOLERATED_PERCENT) * before)) || status=1
done
exit $status
