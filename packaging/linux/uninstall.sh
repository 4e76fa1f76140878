#!/bin/sh
# Remove MDL Lab from the folder of this script. Projects, data, settings and autosaves stay.
set -eu

folder=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
[ -d "$folder/_internal" ] || { echo "MDL Lab is not installed in $folder." >&2; exit 1; }

# The menu entry and the command may belong to a later installation in another folder.
command=$HOME/.local/bin/mdlgui
if [ ! -e "$command" ] || [ "$command" -ef "$folder/mdlgui" ]; then
  rm -f "$command" "$data/applications/mdlgui.desktop" "$data/mime/packages/mdlgui.xml" \
    "$data/icons/hicolor/scalable/apps/mdlgui.svg"
  update-mime-database "$data/mime" 2>/dev/null || true
  update-desktop-database "$data/applications" 2>/dev/null || true
fi
rm -rf "$folder/mdlgui" "$folder/_internal" "$folder/licences" "$folder/uninstall.sh"
rmdir "$folder" 2>/dev/null || true
echo "MDL Lab is removed. Your own files are where you left them."
