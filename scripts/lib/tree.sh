# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Opens the kernel tree that a command works on, as $tree.

# shellcheck source=scripts/lib/source.sh
. "$ROOT/scripts/lib/source.sh"
# shellcheck source=scripts/lib/series.sh
. "$ROOT/scripts/lib/series.sh"
# shellcheck source=scripts/lib/record.sh
. "$ROOT/scripts/lib/record.sh"
# shellcheck source=scripts/lib/journal.sh
. "$ROOT/scripts/lib/journal.sh"
# shellcheck source=scripts/lib/rehearse.sh
. "$ROOT/scripts/lib/rehearse.sh"

# A tree that merely lies inside some other repository is a plain tree.
is_git_tree() {
	[[ -e $tree/.git ]]
}

tree_git() {
	git -C "$tree" --literal-pathspecs --no-optional-locks "$@"
}

# Of the paths on standard input, as git status lists them. Ignore rules hide none.
uncommitted_edits() {
	xargs -rd'\n' git -C "$tree" --literal-pathspecs --no-optional-locks status --porcelain \
		--untracked-files=all --ignored --
}

read_kernel_version() {
	[[ -f $tree/Makefile && -f $tree/Kbuild && -f $tree/$AMD/core.c ]] ||
		die "$tree is not a Linux source tree: it lacks Makefile, Kbuild or $AMD/core.c" \
			"Give KERNEL= the top directory of the full source, not of headers or a build."
	! grep -q $'\r$' "$tree/Makefile" ||
		die "$tree has CRLF line endings, which Kbuild cannot take" "Check it out with core.autocrlf=false."
	kernel_version=$(awk '$2 == "=" && $1 ~ /^(VERSION|PATCHLEVEL|SUBLEVEL)$/ { v[$1] = $3 }
		END { print v["VERSION"] "." v["PATCHLEVEL"] "." v["SUBLEVEL"] }' "$tree/Makefile")
	require_supported_version "$kernel_version" "$tree"
}

# open_tree shared|exclusive. The lock is on the directory itself, so it leaves no file behind.
open_tree() {
	local mode=$1
	require_programs git awk diff flock
	find_source
	read_kernel_version
	[[ ! -e $tree/$JOURNAL && ! -e $tree/$UNUSED_JOURNAL ]] || mode=exclusive
	exec {tree_lock}<"$tree"
	flock -n "--$mode" "$tree_lock" ||
		die "another zenpmu run is using $tree" "Wait for it to end, then try again."
	if is_git_tree; then
		tree_git rev-parse --verify -q HEAD >/dev/null ||
			die "git finds no commit in $tree" "Mend what git reports there, or commit the tree first."
	fi
	recover_tree
}

close_tree() {
	exec {tree_lock}<&-
}
