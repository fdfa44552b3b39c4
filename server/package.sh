#!/usr/bin/env bash
# Builds a tarball and a .deb into target/dist. It needs npm, and Debian's dpkg-dev and binutils.
#
#   server/package.sh
#
# THRONG names a binary to package in place of a release build, and MAINTAINER who answers for the .deb.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
[ -n "${THRONG:-}" ] || cargo build --release --locked --package throng
throng=${THRONG:-$target/release/throng}
version=$("$throng" --version | cut -d' ' -f2)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The tarball has what goes under /usr or /usr/local.
name=throng-$version-x86_64-linux
files=$work/$name
put() { install -D -m 644 /dev/stdin "$files/$1"; }
mkdir -p "$files/bin" "$target/dist"
# Symbols stay, for perf and for backtraces.
strip --strip-debug -o "$files/bin/throng" "$throng"
"$throng" completions bash | put share/bash-completion/completions/throng
"$throng" completions zsh | put share/zsh/site-functions/_throng
"$throng" completions fish | put share/fish/vendor_completions.d/throng.fish
"$throng" man "$files/share/man/man1"
gzip -9n "$files"/share/man/man1/*
put lib/systemd/system/throng.service <server/throng.service
put share/throng/throng.toml <server/throng.toml
put share/throng/alerts.yml <perf/alerts.yml
put share/throng/grafana.json <perf/grafana.json
cat LICENSE-MIT LICENSE-APACHE | put share/doc/throng/copyright
# With all that the manual links to.
cp -r --parents ./*.md LICENSE-* docs modules/*/README.md client/examples server/examples server/throng.service perf/{alerts.yml,grafana.json} "$files/share/doc/throng"

# Takes a heading and a package's folder.
licence() {
  printf '\n==== %s\n' "$1"
  find "$2" -maxdepth 2 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
}
[ -d client/web/node_modules ] || (cd client/web && npm ci --silent --ignore-scripts)
{
  # Luau's source comes as a build dependency.
  cargo tree --locked --package throng --edges normal,build --prefix none --format '{p} {l}' | grep -v '(/\|(\*)' | sort -u |
    while read -r crate release terms; do
      licence "$crate $release: $terms" "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${release#v}"
    done
  for bundled in preact three @noble/ciphers @noble/hashes; do
    licence "$bundled, in the browser client" "client/web/node_modules/$bundled"
  done
} | gzip -9n | put share/doc/throng/third-party-licences.gz
tar -C "$work" --owner 0 --group 0 --sort name -czf "$target/dist/$name.tar.gz" "$name"

deb=$work/deb
mkdir -p "$deb"/{DEBIAN,etc/throng} "$work/debian"
mv "$files" "$deb/usr"
mv "$deb/usr/share/zsh/"{site-functions,vendor-completions}
mv "$deb/usr/share/throng/throng.toml" "$deb/etc/throng"
sed -i 's|/usr/local/bin/|/usr/bin/|' "$deb/usr/lib/systemd/system/throng.service"
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O deb/usr/bin/throng | sed 's/^shlibs:Depends=//')

cd "$deb/DEBIAN"
echo /etc/throng/throng.toml >conffiles
cat >control <<END
Package: throng
Version: $version
Architecture: amd64
Maintainer: ${MAINTAINER:-The Throng project <throng@localhost>}
Installed-Size: $(du -sk "$deb" | cut -f1)
Depends: $libraries, passwd
Section: games
Priority: optional
Description: Authoritative MMORPG server
 One seamless world across all cores, with accounts, a ledger and scripting.
END
# An upgrade leaves the server running, for `throng deploy restart`. Even a purge keeps /var/lib/throng.
cat >postinst <<'END'
#!/bin/sh
set -e
getent passwd throng >/dev/null || useradd --system --user-group --home-dir /var/lib/throng --shell /usr/sbin/nologin throng
[ -d /var/lib/throng ] || install -d -o throng -g throng -m 700 /var/lib/throng
[ ! -d /run/systemd/system ] || systemctl daemon-reload
END
cat >prerm <<'END'
#!/bin/sh
set -e
[ "$1" != remove ] || [ ! -d /run/systemd/system ] || systemctl disable --now throng
END
chmod 755 postinst prerm
dpkg-deb --root-owner-group -Zgzip --build "$deb" "$target/dist/throng_${version}_amd64.deb" >/dev/null
ls "$target/dist/$name.tar.gz" "$target/dist/throng_${version}_amd64.deb"
