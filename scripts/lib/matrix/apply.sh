# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The matrix's apply stage, on trees cut down to the files that the series reads.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/matrix/checkout.sh"
. "$ROOT/scripts/lib/matrix/history.sh"
. "$ROOT/scripts/lib/matrix/results.sh"
. "$ROOT/scripts/lib/series/probes.sh"

# By the sum of those files: the first release that had them, and its result.
declare -A tried_on result_for
consulted=()

try_applying() {
	local copy=$SCRATCH/applied original=$SCRATCH/original file
	check_out_listed "$SCRATCH/listing" "$copy"
	check_out_listed "$SCRATCH/listing" "$original"
	KERNEL=$copy "$ROOT/scripts/status" | tee "$SCRATCH/status"
	! grep -E '^(Not reviewed|\S+ +not for this tree)' "$SCRATCH/status" >"$SCRATCH/amiss" ||
		die "the series needs work for this release" "$(<"$SCRATCH/amiss")"
	KERNEL=$copy "$ROOT/scripts/apply"

	# The series that is exported without a tree has to fit every stock release, and apply adds its cures.
	check_out_listed "$SCRATCH/listing" "$SCRATCH/patched"
	for file in "$SCRATCH"/stock/series/*.patch; do
		patch -d "$SCRATCH/patched" -p1 -F0 -fs --no-backup-if-mismatch <"$file"
	done
	KERNEL=$SCRATCH/patched "$ROOT/scripts/apply"
	diff -r -x "$TREE_RECORD" "$copy" "$SCRATCH/patched"

	KERNEL=$copy "$ROOT/scripts/revert"
	diff -r "$original" "$copy"
}

# stage_apply COMMIT RELEASE
stage_apply() {
	local sum
	if ((${#consulted[@]} == 0)); then
		mapfile -t consulted < <(consulted_paths)
		logged "exporting the series" "$LOGS/export.log" env KERNEL= BUILD="$SCRATCH/stock" "$ROOT/scripts/export"
	fi
	history_git ls-tree -r --full-tree "$1" -- "${consulted[@]}" >"$SCRATCH/listing"
	# Of the top Makefile only the version is read, on which nothing depends.
	sum=$(sed '/\tMakefile$/d' "$SCRATCH/listing" | short_sum)
	if [[ ${tried_on[$sum]:-} ]]; then
		report "${result_for[$sum]}" "same files as ${tried_on[$sum]}"
		return
	fi
	check 'apply and revert' try_applying
	tried_on[$sum]=$2 result_for[$sum]=$result
}
