#!/bin/sh
# Installs the Neovim that the plugin's tests run. The distribution fixes its version.
set -eu
command -v nvim >/dev/null && exit 0
[ "$(id -u)" = 0 ] && sudo= || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends neovim >/dev/null
