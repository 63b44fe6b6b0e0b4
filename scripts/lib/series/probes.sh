# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Asks what the code of $tree has without our patches. Version numbers and commit subjects prove
# nothing in a vendor tree.

. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# The probes that hold for stock 6.6.y add themselves here.
TRUE_FOR_STOCK=(its_hooks_fit)
for probes in "$ROOT"/patches/probes/*.sh; do
	# shellcheck source=/dev/null
	. "$probes"
done

# find_unpatched PATH VARIABLE: which gets the file that has the tree's own text.
find_unpatched() {
	printf -v "$2" %s "$tree/$1"
	[[ ! -e $PLAN/now/$1 && ! -e $PLAN/base/$1 ]] || printf -v "$2" %s "$PLAN/base/$1"
	[[ -e ${!2} ]]
}

tree_text() {
	local file
	! find_unpatched "$1" file || sed 's/\r$//' "$file"
}

tree_has() {
	local file status=0
	find_unpatched "$1" file || return
	grep -qE "$2" "$file" || status=$?
	((status < 2)) || echo "grep ended with status $status" >&2
	return $status
}

# function_has PATH FUNCTION REGEX: a match may span lines. A long head has its type on the line before.
function_has() {
	[[ $(tree_text "$1" | sed -nE "/^([a-z].*[ *])?$2\(.*[^;]$/,/^}/p") =~ $3 ]]
}

# because REASON: how a probe of the column FITS says no.
because() {
	# shellcheck disable=SC2034 # the result
	why_it_does_not_fit=$1
	return 1
}

# its_hooks_fit PATCH: for a patch that may be left out where a tree has rewritten its code.
its_hooks_fit() {
	local path source
	while read -r _ path source; do
		patch_dir "$PLAN/base" "$SOURCES/$source" --check || because "$path has other code where the patch would change it" || return
	done < <(parts_for_tree "$1" | sed -n '/^Hook /p')
}

# probe NAME [PATCH]: asks $tree, or answers for stock 6.6.y if there is none. Inside a probe, a program that
# fails looks like one that says no. Its message tells them apart.
probe() {
	local status=0
	declare -F "$1" >/dev/null || die "patches/probes/ has no probe $1"
	if [[ $tree ]]; then
		"$@" 2>"$SCRATCH/probe-errors" || status=$?
		[[ $status == [01] && ! -s $SCRATCH/probe-errors ]] ||
			die "the probe $1 failed to run on $tree" "$(<"$SCRATCH/probe-errors")"
		return $status
	fi
	[[ " ${TRUE_FOR_STOCK[*]} " == *" $1 "* ]]
}

# holds_for_tree [when|unless PROBE]
holds_for_tree() {
	case ${1:-} in
	when) probe "$2" ;;
	unless) ! probe "$2" ;;
	esac
}

# parts_for_tree PATCH: its parts, without the hooks that are for other trees.
parts_for_tree() {
	local kind path source sense name
	while read -r kind path source sense name; do
		[[ -z $kind ]] || ! holds_for_tree "$sense" "$name" || echo "$kind $path $source"
	done <<<"${parts_of[$1]:-}"
}

# The files and directories that status and apply read, so that a tree can be cut down to them.
consulted_paths() {
	series_paths
	printf '%s\n' Makefile{,.rhelver} Kbuild "$AMD" {include/linux,arch/x86/include/asm}/perf_event.h arch/x86/kernel/amd_nb.c \
		drivers/platform/x86/amd/hsmp tools/perf/{arch/x86/util,util/{amd-sample-raw.c,env.h}} "$TABLES"/amdzen{4,5,6}
}
