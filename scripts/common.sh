# shellcheck shell=bash
# Sourced first by every script: strict mode, the checkout as the working folder, and the tools.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
. scripts/env
# The scripts and the browser tests look for what was built under target/.
export CARGO_TARGET_DIR="$PWD/target"

# These run only as wasm, and the rest as native code too.
BROWSER_CRATES=(jobsheet-app jobsheet-browser jobsheet-sw)
# shellcheck disable=SC2034
NATIVE_CRATES=(--workspace "${BROWSER_CRATES[@]/#/--exclude=}")

step() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# locked_version PACKAGE
locked_version() { sed -n "/^name = \"$1\"\$/{n;s/version = \"\(.*\)\"/\1/p;}" Cargo.lock; }
