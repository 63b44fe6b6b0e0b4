# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What a machine loses by going back to an earlier kernel.

# warn_of_downgrade NEW_RELEASE
warn_of_downgrade() {
	local new=${1%%[!0-9.]*} running loss
	running=$(uname -r)
	new=${new%.} running=${running%%[!0-9.]*}
	! printf '%s\n' "$running" "$new" | sort -CV || return 0
	if [[ ${new%.*} == "${running%.*}" ]]; then
		loss="the stable fixes of ${new%.*}.$((${new##*.} + 1)) to $running, security fixes included"
	else
		loss="the drivers, features and security fixes that came after $new"
	fi
	warn "Linux $new is older than the running $running. This machine would lose $loss," \
		"and what its vendor has added since. Build from the source of the running kernel instead"
}
