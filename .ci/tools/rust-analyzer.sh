#!/usr/bin/env bash
# Installs a pinned rust-analyzer into $1/bin: the component of Rust $RUSTUP_VERSION where rustup already has
# that toolchain, else Debian's package of $DEBIAN_VERSION.
set -euo pipefail
RUSTUP_VERSION=1.95.0
DEBIAN_VERSION=1.96

mkdir -p "$1/bin"
prefix=$(cd "$1" && pwd)
program=$prefix/bin/rust-analyzer
case $("$program" --version 2>/dev/null) in
  "rust-analyzer $RUSTUP_VERSION "* | "rust-analyzer $DEBIAN_VERSION."*) exit 0 ;;
esac

# The standard library's sources come from the active toolchain. `stable` serves only while it is that version.
export RUSTUP_AUTO_INSTALL=0
for toolchain in "$RUSTUP_VERSION" stable; do
  if [[ $(rustup run "$toolchain" rustc --version 2>/dev/null) == "rustc $RUSTUP_VERSION "* ]] &&
    rustup component add --toolchain "$toolchain" rust-analyzer >/dev/null 2>&1 &&
    rustup component add rust-src >/dev/null 2>&1; then
    ln -sf "$(rustup which --toolchain "$toolchain" rust-analyzer)" "$program"
    exit 0
  fi
done

# Unpacked rather than installed: it conflicts with Debian's rustup, and this needs no root.
home=$prefix/rust-analyzer
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT
cd "$downloads"
version=$(apt-cache madison rust-web-analyzer | awk -v wanted="$DEBIAN_VERSION." 'index($3, wanted) == 1 && !seen++ { print $3 }')
if [ -z "$version" ]; then
  echo "apt has no rust-analyzer $DEBIAN_VERSION; run apt-get update, or rustup toolchain install $RUSTUP_VERSION" >&2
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
