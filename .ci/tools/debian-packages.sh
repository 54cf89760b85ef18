#!/bin/sh
# Installs the other languages' checkers, Neovim and tmux, which the tests run. The distribution fixes their versions.
set -eu
missing=
for pair in cc:gcc c++:g++ make:make cmake:cmake clangd:clangd meson:meson javac:default-jdk-headless mvn:maven ruby:ruby php:php-cli luac:lua5.4 perl:perl nvim:neovim tmux:tmux ps:procps; do
  command -v "${pair%%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
[ -e /usr/share/java/junit4.jar ] || missing="$missing junit4"
[ -n "$missing" ] || exit 0
[ "$(id -u)" = 0 ] && sudo= || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
