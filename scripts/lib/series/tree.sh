# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The kernel tree that a command works on.

. "$ROOT/scripts/lib/series/source.sh"

# shellcheck disable=SC2034 # shared
{
	AMD=arch/x86/events/amd
	# Our own directory in a tree, and the format of all that we leave in one.
	TREE_RECORD=.zenpmu
	TREE_FORMAT=1
	# Set by find_tree.
	tree=''
	kernel_version=''
}

# A tree that merely lies inside some other repository is a plain tree.
is_git_tree() {
	[[ -e $tree/.git ]]
}

tree_git() {
	git -C "$tree" --literal-pathspecs --no-optional-locks "$@"
}

# Of the paths on standard input, as git status lists them. Ignore rules hide none. A mode that differs
# in the index alone is no edit: with core.fileMode off, git gives a new script the wrong one there.
uncommitted_edits() {
	xargs -rd'\n' git -C "$tree" --literal-pathspecs --no-optional-locks status --porcelain=v2 --no-renames \
		--untracked-files=all --ignored -- | awk '/^[?!]/ { print $1 $1, $2 }
		/^[1u]/ && !($2 == "M." && $7 == $8) { print $2, $NF }'
}

require_known_format() {
	[[ $1 == "$TREE_FORMAT" ]] ||
		die "$tree was changed by a zenpmu that writes format '$1'; this one reads format $TREE_FORMAT" \
			"Use that release or a later one."
}

require_plain_line_ends() {
	! grep -q $'\r$' "$tree/Makefile" ||
		die "$tree has CRLF line endings, which Kbuild cannot take" "Check it out with core.autocrlf=false."
}

find_tree() {
	tree=$(find_source)
	[[ -f $tree/Makefile && -f $tree/Kbuild && -f $tree/$AMD/core.c ]] ||
		die "$tree is not a Linux source tree: it lacks Makefile, Kbuild or $AMD/core.c" \
			"Give KERNEL= the top directory of the full source, not of headers or a build."
	# In a git tree they are a matter of the checkout, and no part of the commits.
	is_git_tree || require_plain_line_ends
	# shellcheck disable=SC2034 # shared
	kernel_version=$(awk '$2 == "=" && $1 ~ /^(VERSION|PATCHLEVEL|SUBLEVEL)$/ { v[$1] = $3 + 0 }
		END { print v["VERSION"] "." v["PATCHLEVEL"] "." v["SUBLEVEL"] }' "$tree/Makefile")
}
