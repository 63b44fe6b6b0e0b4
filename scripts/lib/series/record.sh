# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What we keep in a tree's $TREE_RECORD directory. Every tree keeps its own files that ours replace.
# A plain tree has no history, so it also keeps the patches and the hooked files, for 'make refresh'.

. "$ROOT/scripts/lib/series/choice.sh"
. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/mails.sh"
. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# write_record DIR
write_record() {
	((${#chosen[@]})) || return 0
	if is_git_tree; then
		printf '%s\n' "${chosen_parts[@]}" | awk '$1 == "Replaces" { print $2 }'
	else
		write_mails "$1/$TREE_RECORD/applied"
		printf '%s\n' "${chosen_parts[@]}" | awk 'NF && !seen[$2]++ { print $2 }'
	fi >"$SCRATCH/kept"
	copy_existing "$PLAN/base" "$1/$ORIGINALS" <"$SCRATCH/kept"
}

# record_paths DIR...
record_paths() {
	local dir
	for dir; do
		[[ ! -d $dir/$TREE_RECORD ]] || (cd "$dir" && find "$TREE_RECORD" -type f)
	done | sort -u
}
