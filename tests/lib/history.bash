# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Fixture histories in $tree, without tags, and with subjects that tell nothing.

# commit_all SUBJECT
commit_all() {
	git -C "$tree" add -Af
	git -C "$tree" commit -qm "$1"
}

# release VERSION PATCHLEVEL SUBLEVEL [EXTRAVERSION]: the rest of the Makefile is in Kbuild.
release() {
	printf 'VERSION = %s\nPATCHLEVEL = %s\nSUBLEVEL = %s\nEXTRAVERSION =%s\ninclude Kbuild\n' \
		"$1" "$2" "$3" "${4:+ $4}" >"$tree/Makefile"
	commit_all Update
}
