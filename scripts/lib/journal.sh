# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Changes files in $tree, and its git HEAD, all or nothing.
#
# The old and the new files are first copied into a journal inside the tree. From then on every
# step, forwards or back, is a rename and needs no free space. While the journal exists the
# change counts as not made, unless HEAD has already moved.

JOURNAL=$RECORD/journal
# Its name while it is being written or removed, when it means nothing.
UNUSED_JOURNAL=$RECORD/journal.unused

# Git leaves its lock files behind when it is killed, so keep it out of reach of signals to our
# process group. It inherits the lock on the tree, which holds the next run off until it ends.
sheltered_git() {
	setsid --wait git -C "$tree" --literal-pathspecs "$@"
}

update_index() {
	sed "\,^$RECORD/,d" "$tree/$JOURNAL/paths" >"$SCRATCH/index-paths"
	sheltered_git update-index --add --remove --stdin <"$SCRATCH/index-paths"
}

# put_file FROM_DIR PATH: a file that FROM_DIR lacks is deleted, with the directories it leaves empty.
put_file() {
	local target=$tree/$2
	if [[ -e $1/$2 ]]; then
		[[ -d ${target%/*} ]] || mkdir -p "${target%/*}" || return
		mv -f "$1/$2" "$target"
	else
		rm -f "$target" || return
		[[ ! -d ${target%/*} || $2 != */* ]] || (cd "$tree" && rmdir -p --ignore-fail-on-non-empty "${2%/*}")
	fi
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
	rmdir --ignore-fail-on-non-empty "$tree/$RECORD"
}

roll_back() {
	local journal=$tree/$JOURNAL path changed=()
	while IFS= read -r path; do
		if is_as_in old "$path"; then
			# A directory may have been made for a file that never came.
			[[ -e $tree/$path ]] || changed+=("$path")
		elif is_as_in new "$path"; then
			changed+=("$path")
		else
			problem "$path was edited since; save your edit and put back the file from $journal/old"
		fi
	done <"$journal/paths"
	stop_on_problems "cannot undo the interrupted run in $tree"
	for path in "${changed[@]}"; do
		put_file "$journal/old" "$path" || die "cannot restore $tree/$path" "Mend the cause and run again."
	done
	[[ ! -e $journal/head ]] || update_index ||
		die "cannot restore the git index of $tree" "Mend the cause and run again."
	say "restored $tree to its state before the interrupted run"
}

recover_tree() {
	[[ -e $tree/$JOURNAL || -e $tree/$UNUSED_JOURNAL ]] || return 0
	if [[ -e $tree/$JOURNAL ]]; then
		require_known_format "$(<"$tree/$JOURNAL/format")"
		if [[ ! -e $tree/$JOURNAL/head ]] ||
			! tree_git rev-parse HEAD | cmp -s - "$tree/$JOURNAL/head"; then
			roll_back
		fi
	fi
	drop_journal
}

write_journal() {
	local journal=$tree/$UNUSED_JOURNAL
	mkdir -p "$journal" && echo "$TREE_FORMAT" >"$journal/format" && cp "$2" "$journal/paths" &&
		copy_existing "$tree" "$journal/old" <"$2" && copy_existing "$1" "$journal/new" <"$2" || return
	[[ -z $3 ]] || echo "$3" >"$journal/head" || return
	content_sums "$journal" old new >"$journal/sums" || return
	# Make must see the new files as changed.
	find "$journal" -path "$journal/new/*" -type f -exec touch {} + &&
		find "$journal" -exec sync {} + && mv -T "$journal" "$tree/$JOURNAL" && sync "$tree/$RECORD"
}

# change_tree FROM_DIR PATH_LIST [NEW_HEAD]
change_tree() {
	local head=${3:-} path
	at_exit recover_tree
	write_journal "$1" "$2" "$head" || die "cannot write to $tree; nothing was changed" "Is the disk full?"
	while IFS= read -r path; do
		put_file "$tree/$JOURNAL/new" "$path" || die "cannot replace $tree/$path"
	done <"$2"
	if [[ $head ]]; then
		update_index || die "cannot update the git index of $tree"
		sheltered_git update-ref -m "zenpmu ${0##*/}" HEAD "$head" || die "cannot move HEAD in $tree"
	fi
	drop_journal
}
