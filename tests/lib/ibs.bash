# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Shared by the guest tests of IBS.

# The scenario took enough samples to mean something, and each has the size that its fields add up to.
sampled() {
	result "$1" "$2"
	((status == 0))
	in_range "$(value samples)" "${3:-20}" "${4:-100000}"
	none bad_size mode_differs
}

none() {
	local key
	for key; do in_range "$(value "$key")" 0 0 || return; done
}

some() {
	local key
	for key; do in_range "$(value "$key")" 1 100000 || return; done
}

all() {
	in_range "$(value "$1")" "$(value samples)" "$(value samples)"
}
