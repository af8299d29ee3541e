#!/usr/bin/env bash
# Double-click this on macOS. On Linux, lsa-index.sh runs it.
"$(dirname "$0")/../scripts/run" app "$@" || read -r -p "Press Enter to close this window."
