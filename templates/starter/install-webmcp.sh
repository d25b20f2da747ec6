#!/bin/sh
# Installs hugo-webmcp, and Hugo if HUGO_VERSION is set, into the folder $1 of a Linux CI machine.
#
# hugo-webmcp has no public download yet, so WEBMCP_FROM must say where your copy is:
#   a Linux release archive (*.tar.gz), as a URL or a path; set WEBMCP_SHA256 to check it
#   or its source, as a folder or a Git URL with an optional #tag; this needs Go
set -eu
mkdir -p "$1"
bin=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case "${WEBMCP_FROM:-}" in
"")
  echo "Set the CI variable WEBMCP_FROM to a hugo-webmcp release archive or to its source. See $0." >&2
  exit 1
  ;;
*.tar.gz)
  if [ -f "$WEBMCP_FROM" ]; then
    cp "$WEBMCP_FROM" "$work/archive"
  else
    curl -fsSL --retry 3 -o "$work/archive" "$WEBMCP_FROM"
  fi
  if [ -n "${WEBMCP_SHA256:-}" ]; then
    echo "$WEBMCP_SHA256  $work/archive" | sha256sum -c -
  fi
  tar -xzf "$work/archive" -C "$work" hugo-webmcp
  mv "$work/hugo-webmcp" "$bin/"
  ;;
*)
  source=$WEBMCP_FROM
  if [ ! -d "$source" ]; then
    source=$work/source
    git clone -q -- "${WEBMCP_FROM%%#*}" "$source"
    case $WEBMCP_FROM in *"#"*) git -C "$source" checkout -q "${WEBMCP_FROM#*#}" ;; esac
  fi
  GOTOOLCHAIN=auto go -C "$source" build -o "$bin/hugo-webmcp" ./cmd/hugo-webmcp
  ;;
esac

if [ -n "${HUGO_VERSION:-}" ]; then
  arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  curl -fsSL --retry 3 -o "$work/hugo.tar.gz" \
    "https://github.com/gohugoio/hugo/releases/download/v$HUGO_VERSION/hugo_extended_${HUGO_VERSION}_linux-$arch.tar.gz"
  tar -xzf "$work/hugo.tar.gz" -C "$bin" hugo
fi
