# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads the git history of Linux that KERNEL= names, bare or not, and never writes to it.

# The git directory, once open_history has run.
history=''

# open_history OF_WHAT
open_history() {
	local path
	path=$(expand_home "${KERNEL:-}")
	[[ -d $path ]] || die "KERNEL= must name a git directory with the history of $1${path:+; $path is no directory}"
	# A tree that merely lies inside some other repository has no history.
	history=$(GIT_CEILING_DIRECTORIES=$(realpath -- "$path/..") git -C "$path" rev-parse --absolute-git-dir) ||
		die "git finds no history in $path" "KERNEL= takes a clone of $1."
}

history_git() {
	git --git-dir="$history" --literal-pathspecs -c core.hooksPath=/dev/null "$@"
}

# commit_of REF
commit_of() {
	history_git rev-parse -q --verify --end-of-options "$1^{commit}" ||
		die "cannot find '$1' in $history" "REF= takes a branch, a tag or a commit."
}

# list_releases REVISION...: prints "VERSION COMMIT" by rising version. A release is the first
# commit whose Makefile has its number and no -rc: tags and subjects differ from mirror to mirror.
list_releases() {
	local commits
	history_git rev-list --topo-order --reverse "$@" -- Makefile >"$SCRATCH/commits"
	mapfile -t commits <"$SCRATCH/commits"
	((${#commits[@]})) || return 0
	{
		history_git grep --no-color --no-line-number --no-column -E \
			'^(VERSION|PATCHLEVEL|SUBLEVEL|EXTRAVERSION) *=' "${commits[@]}" -- Makefile || (($? == 1))
	} |
		awk -F' *[:=] *' '{ value[$3] = $4 }
			$3 == "EXTRAVERSION" && $4 !~ /^-rc/ {
				version = value["VERSION"] "." value["PATCHLEVEL"] "." value["SUBLEVEL"]
				if (!seen[version]++) print version, $1
			}' | sort -V
}
