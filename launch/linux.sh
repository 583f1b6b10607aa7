#!/bin/sh
# Starts mirrorhand on Linux or macOS. The first run fetches Python and the libraries into this folder,
# needs no administrator, and leaves a shortcut on the desktop.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
tools="$root/.tools"
export UV_PYTHON_INSTALL_DIR="$tools/python"

fail() {
  echo "$1" >&2
  if [ -t 0 ]; then printf 'Press Enter to close. ' && read -r _; fi
  exit 1
}

fetch() {
  if command -v curl >/dev/null; then curl -fsSL "$1"; else wget -qO- "$1"; fi
}

# A desktop entry's Exec line has a quoting of its own, so the folder goes in Path, which has none.
desktop_entry() {
  cat <<ENTRY
[Desktop Entry]
Type=Application
Name=mirrorhand
Comment=Exercises with a virtual hand
Path=$root
Exec=sh launch/linux.sh %f
Icon=$root/assets/icon.png
Terminal=true
Categories=Education;
ENTRY
}

leave_shortcut() {
  desktop=$(xdg-user-dir DESKTOP 2>/dev/null || echo "$HOME/Desktop")
  if [ "$(uname)" = Darwin ]; then
    ln -sf "$root/launch/macOS.command" "$desktop/mirrorhand.command"
    return
  fi
  menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
  mkdir -p "$menu"
  for folder in "$menu" "$desktop"; do
    if [ -d "$folder" ]; then
      desktop_entry >"$folder/mirrorhand.desktop"
      chmod +x "$folder/mirrorhand.desktop"
    fi
  done
  gio set "$desktop/mirrorhand.desktop" metadata::trusted true 2>/dev/null || true
}

uv="$tools/bin/uv"
[ -x "$uv" ] || uv=$(command -v uv || echo "$uv")
if [ ! -x "$uv" ]; then
  echo "Setting up. The first time takes a few minutes."
  fetch https://astral.sh/uv/install.sh | env UV_UNMANAGED_INSTALL="$tools/bin" sh || true
  [ -x "$uv" ] || fail "Setting up needs the internet, once. Connect, and start again."
fi
"$uv" sync --quiet --project "$root" --frozen --no-dev --inexact ||
  fail "Setting up did not finish. Check the connection to the internet, and start again."

mkdir -p "$tools"
if [ "$(cat "$tools/shortcut" 2>/dev/null)" != "$root" ]; then
  leave_shortcut && echo "$root" >"$tools/shortcut"
fi
"$root/.venv/bin/python" -m game "$@" || [ $? = 130 ] || fail "mirrorhand stopped, for the reason above."
