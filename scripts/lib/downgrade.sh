# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What a machine loses by going back to an earlier kernel.

# stable_version RELEASE: its first three numbers. Vendors go on with a dot, as in 6.6.95.bsk.1.
stable_version() {
	local major minor patch
	IFS=. read -r major minor patch _ <<<"${1%%[!0-9.]*}"
	echo "$major.${minor:-0}.${patch:-0}"
}

# warn_of_downgrade NEW_RELEASE
warn_of_downgrade() {
	local new running loss
	new=$(stable_version "$1") running=$(stable_version "$(uname -r)")
	! sort -CV <<<"$running"$'\n'"$new" || return 0
	if [[ ${new%.*} == "${running%.*}" ]]; then
		loss="the stable fixes of ${new%.*}.$((${new##*.} + 1)) to $running, security fixes included"
	else
		loss="the drivers, features and security fixes that came after $new"
	fi
	warn "Linux $new is older than the running $running. This machine would lose $loss," \
		"and what its vendor has added since. Build from the source of the running kernel instead"
}
