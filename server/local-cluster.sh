#!/usr/bin/env bash
# Runs a cluster on this machine until it is interrupted: NATS, PostgreSQL, a login node, two realms
# with a standby each, and three world nodes. All that they keep is in DIR, and is there again the
# next time. Further arguments go to every node.
#
#   server/local-cluster.sh DIR [--world DIR ...]
#
# THRONG names the binary, and HTTP and ADMIN the login node's addresses.
set -euo pipefail

fail() {
  echo "error: $1" >&2
  exit 1
}

[ $# -ge 1 ] || fail "name a folder for the cluster's data"
throng=${THRONG:-$(command -v throng || echo "$(dirname "$0")/../target/release/throng")}
[ -x "$throng" ] || fail "$throng is no program; run \`cargo build --release\`, or set THRONG"
PATH=$PATH:/usr/sbin:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
for program in nats-server initdb; do
  command -v $program >/dev/null || fail "$program is not installed; run \`apt install nats-server postgresql\`"
done
mkdir -p "$1/postgres"
dir=$(realpath "$1")
shift

# PostgreSQL does not run as root.
as_owner=()
if [ "$(id -u)" -eq 0 ]; then
  chown nobody "$dir/postgres"
  as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  "${as_owner[@]}" test -w "$dir/postgres" || fail "the user nobody cannot reach $dir; name a folder under /tmp or /srv"
fi
chmod 700 "$dir/postgres"
umask 077

# Each stops only after all that were started later, so that no last save is lost.
started=()
stop() {
  trap '' INT TERM
  for ((last = ${#started[@]} - 1; last >= 0; last--)); do
    kill -INT "${started[last]}" 2>/dev/null || continue
    wait "${started[last]}" || true
  done
}
trap stop EXIT
trap 'exit 0' INT TERM

# Takes a name, a text that its log has once it is ready, and a command. Ctrl-C does not reach that.
start() {
  : >"$dir/$1.log"
  setsid env --default-signal=INT "${@:3}" >>"$dir/$1.log" 2>&1 </dev/null &
  started+=($!)
  until grep -q "$2" "$dir/$1.log"; do
    kill -0 $! 2>/dev/null || fail "$1 did not start: $(tail -3 "$dir/$1.log")"
    sleep 0.1
  done
}

inside=(env -C "$dir/postgres" LC_ALL=C "${as_owner[@]}")
[ -d "$dir/postgres/data" ] || "${inside[@]}" initdb -D data -U throng -A trust -E UTF8 >/dev/null
start postgres "ready to accept" "${inside[@]}" postgres -D data -h "" -k "$dir/postgres"

password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "listen: \"127.0.0.1:-1\", authorization { user: throng, password: \"$password\" }" >"$dir/nats.conf"
start nats "Server is ready" nats-server -c "$dir/nats.conf"
address=$(sed -n 's/.*Listening for client connections on //p' "$dir/nats.log")

# Takes a name, a role and further lines of its config.
node() {
  printf '%s\n' "name = \"$1\"" "role = \"$2\"" "data = \"$1\"" "nats = \"nats://throng:$password@$address\"" "${@:3}" >"$dir/$1.toml"
  start "$1" "Try next" "$throng" serve --config "$dir/$1.toml" "${flags[@]}"
}

flags=("$@")
free='admin = "127.0.0.1:0"'
names=(Aurora Borealis)
for realm in 0 1; do
  createdb -h "$dir/postgres" -U throng "realm$realm" 2>/dev/null || true
  settings=("$free" "realm_id = $realm" "realm_name = \"${names[realm]}\"" "guests = true")
  settings+=("database = \"postgres://throng@localhost/realm$realm?host=$dir/postgres\"")
  node "realm-$realm-a" realm "${settings[@]}"
  mkdir -p "$dir/realm-$realm-b"
  cp "$dir/realm-$realm-a/"{token,service,salt}.key "$dir/realm-$realm-b"
  node "realm-$realm-b" realm "${settings[@]}"
done
homes=("0, 1" "1, 0" "0, 1")
for world in 0 1 2; do
  node "world-$((world + 1))" world "$free" 'listen = "127.0.0.1:0"' "realms = [${homes[world]}]" "cores = [$((world % $(nproc)))]"
done
node login login "http = \"${HTTP:-127.0.0.1:8080}\"" "admin = \"${ADMIN:-127.0.0.1:8081}\""

sed -n '/^  play\|^  console/p' "$dir/login.log"
echo "Try next: throng status --data $dir/login"
echo "          throng bots --play --data $dir/realm-0-a"
# The cluster outlasts any node that is killed to see what happens.
wait
