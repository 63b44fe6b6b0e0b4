# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Takes files out of $history. The index is our own, so the user's clone stays as it is.

. "$ROOT/scripts/lib/matrix/history.sh"

# A third of the source, of no use to these configs, and too large for some mirrors.
UNUSED_SOURCE=drivers/gpu/drm/amd/include

# git_in DIR ARGUMENT...: with DIR as the work tree, and its index beside it.
git_in() {
	GIT_INDEX_FILE=$1.index history_git -C "$1" --work-tree="$1" -c core.autocrlf=false -c core.eol=lf \
		-c core.sparseCheckout=false -c core.splitIndex=false -c core.fsmonitor=false "${@:2}"
}

# check_out_listed LISTING DIR: the files in the output of git ls-tree -r.
check_out_listed() {
	rm -rf "$2" "$2.index"
	mkdir "$2"
	git_in "$2" update-index --index-info <"$1"
	git_in "$2" checkout-index --all
}

# check_out COMMIT DIR: keeps the object directories, and the time stamps of unchanged files.
check_out() {
	mkdir -p "$2"
	git_in "$2" --no-literal-pathspecs restore -q --source="$1" --staged --worktree -- . ":!$UNUSED_SOURCE"
	git_in "$2" clean -qfdx --exclude='/zenpmu-*'
}
