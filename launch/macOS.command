#!/bin/sh
# The Finder runs a file with this ending. The desktop shortcut is a link to it.
exec sh "$(dirname "$(readlink "$0" || echo "$0")")/linux.sh" "$@"
