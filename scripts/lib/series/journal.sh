# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Opens $tree, and changes its files and its git HEAD, all or nothing.
#
# The old and the new files are first copied into a journal inside the tree. From then on every
# step, forwards or back, is a rename and needs no free space. While the journal exists the
# change counts as not made, except in the files that HEAD has it in.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/tree.sh"

JOURNAL=$TREE_RECORD/journal
# Its name while it is being written or removed, when it means nothing.
UNUSED_JOURNAL=$TREE_RECORD/journal.unused

tree_lock=''

# Git leaves its lock files behind when it is killed, so keep it out of reach of signals to our
# process group. It inherits the lock on the tree, which holds the next run off until it ends.
sheltered_git() {
	setsid --wait git -C "$tree" --literal-pathspecs "$@"
}

# update_index PATH_LIST COMMIT: with core.fileMode off, a file keeps the mode that the index has.
update_index() {
	xargs -rd'\n' git -C "$tree" --literal-pathspecs ls-tree "$2" -- <"$1" >"$SCRATCH/entries" &&
		sheltered_git update-index --index-info <"$SCRATCH/entries" &&
		sheltered_git -c core.safecrlf=false update-index --add --remove --stdin <"$1"
}

# put_files FROM_DIR PATH...: all relative to the tree. Those that FROM_DIR lacks are deleted, with the
# directories that they leave empty. This is no subshell, so a signal waits for the rename under way.
put_files() {
	local path dir files gone=()
	local -A coming=() emptied=()
	for path in "${@:2}"; do
		dir=.
		[[ $path != */* ]] || dir=${path%/*}
		if [[ -e $tree/$1/$path ]]; then coming[$dir]+=$'\n'$1/$path; else gone+=("$tree/$path") emptied[$dir]=1; fi
	done
	rm -f "${gone[@]}" || return
	for dir in "${!coming[@]}"; do
		mapfile -t -s1 files <<<"${coming[$dir]}"
		[[ -d $tree/$dir ]] || mkdir -p "$tree/$dir" || return
		mv -ft "$tree/$dir" "${files[@]/#/"$tree/"}" || return
	done
	for dir in "${!emptied[@]}"; do
		[[ $dir == . || ! -d $tree/$dir ]] || env -C "$tree" rmdir -p --ignore-fail-on-non-empty -- "$dir" || return
	done
}

# is_as_in old|new PATH: the tree's file is that version, which may be that there is none.
is_as_in() {
	local sum=''
	[[ ! -e $tree/$2 ]] || sum=$(file_sum "$tree/$2")
	[[ $(awk -v file="$1/$2" '$2 == file { print $1 }' "$tree/$JOURNAL/sums") == "$sum" ]]
}

drop_journal() {
	[[ ! -e $tree/$JOURNAL ]] || mv -T "$tree/$JOURNAL" "$tree/$UNUSED_JOURNAL"
	rm -rf "${tree:?}/$UNUSED_JOURNAL"
	rmdir --ignore-fail-on-non-empty "$tree/$TREE_RECORD"
}

# The journal's paths, but for those that have since been committed, by us or by the user.
unsettled_paths() {
	local journal=$tree/$JOURNAL
	if [[ -e $journal/head ]]; then
		xargs -rd'\n' git -C "$tree" --literal-pathspecs diff-tree -r --name-only HEAD "$(<"$journal/head")" -- <"$journal/paths"
	else
		cat "$journal/paths"
	fi
}

is_committed() {
	is_git_tree && [[ -z $(uncommitted_edits <<<"$1") ]]
}

roll_back() {
	local journal=$tree/$JOURNAL path changed=()
	unsettled_paths >"$SCRATCH/unsettled" || die "git cannot tell how far the interrupted run in $tree came"
	[[ -s $SCRATCH/unsettled ]] || return 0
	while IFS= read -r path; do
		if is_as_in old "$path"; then
			# A directory may have been made for a file that never came.
			[[ -e $tree/$path ]] || changed+=("$path")
		elif is_as_in new "$path"; then
			changed+=("$path")
		elif ! is_committed "$path"; then
			problem "$path was edited since; save your edit and put back the file from $journal/old"
		fi
	done <"$SCRATCH/unsettled"
	stop_on_problems "cannot undo the interrupted run in $tree"
	put_files "$JOURNAL/old" "${changed[@]}" || die "cannot restore the files of $tree" "Mend the cause and run again."
	[[ ! -e $journal/head ]] || update_index "$SCRATCH/unsettled" HEAD ||
		die "cannot restore the git index of $tree" "Mend the cause and run again."
	((${#changed[@]} == 0)) || say "restored $tree to its state before the interrupted run"
}

recover_tree() {
	[[ -e $tree/$JOURNAL || -e $tree/$UNUSED_JOURNAL ]] || return 0
	if [[ -e $tree/$JOURNAL ]]; then
		require_known_format "$(<"$tree/$JOURNAL/format")"
		roll_back
	fi
	drop_journal
}

# open_tree shared|exclusive. The lock is on the directory itself, so it leaves no file behind.
open_tree() {
	local mode=$1
	find_tree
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

write_journal() {
	local journal=$tree/$UNUSED_JOURNAL
	mkdir -p "$journal" && echo "$TREE_FORMAT" >"$journal/format" && cp "$2" "$journal/paths" &&
		copy_existing "$tree" "$journal/old" <"$2" && copy_existing "$1" "$journal/new" <"$2" || return
	[[ -z $3 ]] || echo "$3" >"$journal/head" || return
	content_sums "$journal" old new >"$journal/sums" || return
	# Make must see the new files as changed.
	find "$journal" -path "$journal/new/*" -type f -exec touch {} + &&
		find "$journal" -exec sync {} + && mv -T "$journal" "$tree/$JOURNAL" && sync "$tree/$TREE_RECORD"
}

# change_tree FROM_DIR PATH_LIST [NEW_HEAD]
change_tree() {
	local head=${3:-} paths
	at_exit recover_tree
	write_journal "$1" "$2" "$head" || die "cannot write to $tree; nothing was changed" "Is the disk full?"
	mapfile -t paths <"$2"
	put_files "$JOURNAL/new" "${paths[@]}" || die "cannot replace the files of $tree"
	if [[ $head ]]; then
		update_index "$2" "$head" || die "cannot update the git index of $tree"
		sheltered_git update-ref -m "zenpmu ${0##*/}" HEAD "$head" || die "cannot move HEAD in $tree"
	fi
	drop_journal
}
