#!/bin/sh
# Installs Gradle, Kotlin, the .NET SDK and Lua's language server from conda-forge, and links them into $1/bin.
set -eu
[ -x "$1/bin/gradle" ] && [ -x "$1/bin/dotnet" ] && [ -x "$1/bin/kotlinc" ] && [ -x "$1/conda/bin/lua-language-server" ] && exit 0
rm -rf "$1/conda"
micromamba create --quiet --yes --prefix "$1/conda" --channel conda-forge 'gradle=9' 'dotnet-sdk=10' 'lua-language-server=3' 'kotlin=2'
mkdir -p "$1/bin"
ln -sf "$1/conda/bin/gradle" "$1/conda/libexec/kotlin/bin/kotlinc" "$1/conda/lib/dotnet/dotnet" "$1/bin/"
