#!/usr/bin/env bash
# Installs rust-analyzer into $1/bin: the component of the active Rust toolchain, else Debian's package.
set -euo pipefail
DEBIAN_VERSION=1.96

mkdir -p "$1/bin"
prefix=$(cd "$1" && pwd)
program=$prefix/bin/rust-analyzer
if "$program" --version >/dev/null 2>&1; then exit 0; fi

if rustup component add rust-analyzer rust-src >/dev/null 2>&1; then
  ln -sf "$(rustup which rust-analyzer)" "$program"
  exit 0
fi

# Unpacked rather than installed: it conflicts with Debian's rustup, and this needs no root.
home=$prefix/rust-analyzer
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT
cd "$downloads"
version=$(apt-cache madison rust-web-analyzer | awk -v wanted="$DEBIAN_VERSION." 'index($3, wanted) == 1 && !seen++ { print $3 }')
if [ -z "$version" ]; then
  echo "Neither rustup nor apt offers rust-analyzer $DEBIAN_VERSION; run apt-get update, or install it yourself" >&2
  exit 1
fi
llvm=$(apt-cache depends "libstd-rust-web-$DEBIAN_VERSION" | awk '/Depends: libllvm/ { print $2 }')
apt-get -qq download "rust-web-analyzer=$version" "libstd-rust-web-$DEBIAN_VERSION=$version" \
  "rust-web-src=$version" "$llvm" libz3-4
rm -rf "$home"
mkdir -p "$home/library"
for package in ./*.deb; do
  case $package in
    ./rust-web-src*)
      dpkg-deb --fsys-tarfile "$package" |
        tar -x -C "$home/library" --strip-components=5 --wildcards --no-wildcards-match-slash './usr/src/*/library'
      ;;
    *) dpkg-deb -x "$package" "$home" ;;
  esac
done

# With its manifest, std needs crates that are not downloaded.
rm -f "$program" "$home/library/Cargo.toml"
cat >"$program" <<'SCRIPT'
#!/bin/sh
home=$(dirname "$0")/../rust-analyzer
home=$(cd "$home" && pwd)
export RUST_SRC_PATH="${RUST_SRC_PATH-$home/library}"
export LD_LIBRARY_PATH="$home/usr/lib/$(uname -m)-linux-gnu${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$home/usr/bin/rust-analyzer" "$@"
SCRIPT
chmod +x "$program"
"$program" --version
