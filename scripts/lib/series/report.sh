# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the commands say about a tree and its plan.

. "$ROOT/scripts/lib/series/choice.sh"
. "$ROOT/scripts/lib/series/plan.sh"
. "$ROOT/scripts/lib/series/probes.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# Prints the feature, its state and its title, between tabs.
feature_rows() {
	local name
	for name in "${patches[@]}"; do
		[[ ${feature_of[$name]} == - ]] ||
			printf '%s\t%s\t%s\n' "${feature_of[$name]}" "${state[$name]:-left out}" "${subject_of[$name]#*: }"
	done
}

print_features() {
	feature_rows | awk -F'\t' '{ printf "%-14s %-18s %s\n", $1, $2, $3 }'
}

# Prints the feature and the reason, between tabs.
unfit_features() {
	local name
	for name in "${patches[@]}"; do
		[[ -z ${why_not[$name]:-} ]] || printf '%s\t%s\n' "${feature_of[$name]}" "${why_not[$name]}"
	done
}

# Enterprise Linux keeps one version number, and changes the code under it.
base_name() {
	if [[ -f $tree/Makefile.rhelver ]]; then
		awk '$1 == "RHEL_MAJOR" { major = $3 } $1 == "RHEL_MINOR" { minor = $3 } END { print "Enterprise Linux " major "." minor }' \
			"$tree/Makefile.rhelver"
	else
		echo "Linux ${kernel_version%.*}"
	fi
}

has_been_booted() {
	grep -qxF "$(base_name)" <(table_rows "$ROOT/patches/booted")
}

warn_if_never_booted() {
	has_been_booted || warn "$(base_name) has never been booted with the series. Before you install it, try it on the emulator:" \
		"make KERNEL=... CONFIG=guest"
}

edited_files() {
	printf '%s\n' "${!is_edited[@]}" | sed '/^$/d' | sort
}

# Patches that are in the tree, and that it no longer gets.
leftover_patches() {
	local name
	present_patches | while read -r name; do
		[[ -v chosen_parts[$name] ]] || echo "$name"
	done
}

replaced_files() {
	local kind path
	printf '%s\n' "${chosen_parts[@]}" | sort | while read -r kind path _; do
		[[ $kind != Replaces || ! -f $PLAN/base/$path ]] || echo "$path"
	done
}

# Prints "FEATURE SUM" where the code that a feature bypasses is new to us.
unreviewed_features() {
	local name feature sum
	for name in "${chosen[@]}"; do
		feature=${feature_of[$name]}
		declare -F "bypassed_${feature//-/_}" >/dev/null || continue
		sum=$("bypassed_${feature//-/_}" | short_sum)
		grep -qE "^$feature\s+$sum\s" "$ROOT/patches/reviewed" || echo "$feature $sum"
	done
}

# Prints the release that has the fix, or "-", its subject, and what a user sees without it.
lacking_fixes() {
	local check release subject
	while read -r check release subject; do
		probe "$check" || printf '%s\t%s\t%s\n' "$release" "${subject% | *}" "${subject#* | }"
	done < <(table_rows "$ROOT/patches/fixes")
}

# Prints the features that would cure a fault which the tree has, and which it does not get.
lacking_cures() {
	local name
	for name in "${patches[@]}"; do
		[[ $name != cures/* || -v chosen_parts[$name] || ${state[$name]} == 'already there' ]] || echo "${feature_of[$name]}"
	done
}

# section HEADING: with the lines on standard input, if there are any.
section() {
	heading=$1 awk 'NR == 1 { print "\n" ENVIRON["heading"] } { print "  " $0 }'
}

# 'git apply' and patch leave the series in the files alone.
warn_if_uncommitted() {
	is_git_tree || return 0
	found_paths | uncommitted_edits >"$SCRATCH/edits"
	[[ ! -s $SCRATCH/edits ]] ||
		say "files of the series are not committed: packaging that archives a commit, as dist-rpm does, leaves them out"
}
