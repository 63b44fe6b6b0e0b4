# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What an earlier apply put into $tree. In a git tree the record is the commits themselves, so
# it follows clones and rebases. A plain tree keeps the patches in .zenpmu/.

RECORD=.zenpmu
# Commits searched for ours. A series that lies deeper is still recognised by its content.
HISTORY_DEPTH=10000

# The commits of the record, oldest first.
recorded_commits=()

trailer_field() {
	sed -nE "/^---$/q; s/^Zenpmu-Patch: .* $2=(\S+).*/\1/p" "$1"
}

recorded_name() {
	sed -nE '/^---$/q; s/^Zenpmu-Patch: (\S+).*/\1/p' "$1"
}

require_known_format() {
	[[ $1 == "$TREE_FORMAT" ]] ||
		die "$tree was changed by a zenpmu that writes format '$1'; this one reads format $TREE_FORMAT" \
			"Use that release or a later one."
}

commits_in_force() {
	tree_git rev-list --first-parent -n $HISTORY_DEPTH HEAD |
		tree_git log --stdin --no-walk=unsorted --no-show-signature --format='commit %H%n%w(0,1,1)%B' \
			-E --grep='^Zenpmu-(Patch|Reverts): ' |
		awk '/^commit / { id = $2 }
			/^ Zenpmu-(Patch|Reverts): / && !seen[$2]++ && $1 == "Zenpmu-Patch:" { print id }' | tac
}

# read_record DIR: writes the recorded patches there, in the order they were applied.
read_record() {
	local commit file commits
	mkdir -p "$1"
	if [[ -d $tree/$RECORD/applied ]]; then
		cp -r "$tree/$RECORD/applied/." "$1"
	elif is_git_tree; then
		commits=$(commits_in_force)
		for commit in $commits; do
			recorded_commits+=("$commit")
			printf -v file '%s/%04d.patch' "$1" ${#recorded_commits[@]}
			tree_git log -1 --no-show-signature --format='Subject: %B---' "$commit" >"$file"
			tree_git diff-tree -p --no-commit-id "$commit" >>"$file"
		done
	fi
	for file in "$1"/*.patch; do
		require_known_format "$(trailer_field "$file" format)"
	done
}

# write_record DIR: for a plain tree. The originals let `make refresh` find edits to the hooks.
write_record() {
	((${#chosen[@]})) || return 0
	mkdir -p "$1/$RECORD/applied"
	cp "$PLAN"/series/*.patch "$1/$RECORD/applied"
	paths_in "$PLAN"/series/*.patch | copy_existing "$PLAN/base" "$1/$RECORD/original"
}

record_paths() {
	[[ ! -d $1/$RECORD ]] || (cd "$1" && find $RECORD -type f)
}
