#!/bin/sh
# Install for one user. The .run file unpacks itself and calls: install.sh GLIBC [FOLDER]
set -eu

refuse() { printf '%s\n' "$*" >&2; exit 1; }

data=${XDG_DATA_HOME:-$HOME/.local/share}
folder=${2:-$data/mdlgui}
case $folder in /*) ;; *) folder=$USER_PWD/$folder ;; esac
case $folder in *[\"\`\$\\%=]*) refuse "A menu entry cannot name $folder. Choose a folder without \" \` \$ \\ % or =." ;; esac

glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null | cut -d ' ' -f 2)
if [ "$(uname -m)" != x86_64 ] || ! printf '%s\n' "$1" "$glibc" | sort -C -V; then
  refuse "MDL Lab needs a 64-bit Intel or AMD machine with glibc $1 or later, as in Ubuntu 20.04 or RHEL 8."
fi

# uninstall.sh removes these names, so in a folder that is not an installation they must be free.
if ! grep -qs 'Remove MDL Lab' "$folder/uninstall.sh"; then
  for name in mdlgui _internal licences uninstall.sh; do
    [ ! -e "$folder/$name" ] || refuse "$folder already holds '$name'. Choose an empty folder."
  done
fi

# An earlier version stays whole until the new one is copied, in case the disk fills up.
mkdir -p "$folder" && new=$(mktemp -d "$folder/.new-XXXXXX") || refuse "Choose a folder that you may write to."
trap 'rm -rf "$new"' EXIT
cp -RP opt/mdlgui/. uninstall.sh "$new"
for name in uninstall.sh mdlgui _internal licences; do
  rm -rf "${folder:?}/$name"
  mv "$new/$name" "$folder/"
done

mkdir -p "$data" "$HOME/.local/bin"
cp -R usr/share/. "$data"
entry=$(cat usr/share/applications/mdlgui.desktop)
printf '%s\n' "${entry%%/opt/mdlgui*}$folder${entry#*/opt/mdlgui}" >"$data/applications/mdlgui.desktop"
ln -sf "$folder/mdlgui" "$HOME/.local/bin/mdlgui"
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true

printf '%s\n' "MDL Lab is in your applications menu. Its command is $HOME/.local/bin/mdlgui" \
  "To remove it: sh \"$folder/uninstall.sh\""
platform=$folder/_internal/PySide6/Qt/plugins/platforms/libqxcb.so
missing=$(LD_LIBRARY_PATH=$folder/_internal ldd "$platform" 2>/dev/null | awk '/not found/ {print $1}' | sort -u | xargs)
[ -z "$missing" ] || echo "The window cannot open until an administrator installs these libraries: $missing" >&2
