#!/usr/bin/env bash
# Put the shapedesk in this folder into the desktop's menu of applications.
set -euo pipefail
folder=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
entry=$(<"$folder/shapedesk.desktop")
mkdir -p "$menu"
printf '%s\n' "${entry//@FOLDER@/"$folder"}" >"$menu/shapedesk.desktop"
echo "shapedesk is in your menu."
