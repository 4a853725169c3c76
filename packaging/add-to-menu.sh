#!/bin/sh
# Adds the tot-gui in this folder to your applications menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/tot-gui.svg" "$data/icons/hicolor/scalable/apps/"
# A desktop entry escapes these once as a quoted argument, and then again as a string.
program=$(printf '%s' "$here/tot-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
  grep -v '^Exec=' "$here/tot-gui.desktop"
  printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/tot-gui.desktop"
echo "Wrote $data/applications/tot-gui.desktop"
