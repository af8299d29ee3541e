#!/usr/bin/env bash
# Double-click this on Linux. It opens a terminal if it has none, so that the app can be stopped.
start=$(cd "$(dirname "$0")" && pwd)/lsa-index.command
if [ ! -t 1 ]; then
  for terminal in x-terminal-emulator konsole xterm; do
    command -v "$terminal" >/dev/null && exec "$terminal" -e "$start"
  done
  command -v gnome-terminal >/dev/null && exec gnome-terminal -- "$start"
fi
exec "$start"
