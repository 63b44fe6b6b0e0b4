# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Keeps a private copy of $tree, with the series in it, for building. The user's tree is only
# read, so it may be patched or not, hold objects, and have spaces in its path.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/series/journal.sh"
. "$ROOT/scripts/lib/series/originals.sh"
. "$ROOT/scripts/lib/series/plan.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# shellcheck disable=SC2034 # shared, once plan_stage has run
{
	# The directory for the logs, and the copy in it.
	work=''
	stage=''
	# Changes with any file of the tree that the series leaves alone.
	base_sum=''
}
stage_lock=''

plan_stage() {
	load_series
	open_tree shared
	require_plain_line_ends
	read_state
	case ${SERIES:-on} in
	on) plan_series ;;
	off) recover_originals "$PLAN/base" && cp -a "$PLAN/base" "$PLAN/new" ;;
	*) die "SERIES= takes on or off" ;;
	esac
	stop_on_conflicts
	work=$CACHE/work/$(short_sum <<<"$tree")
	stage=$work/linux
	base_sum=$( (cd "$tree" && find . \( -name .git -o -name "$TREE_RECORD" \) -prune -o ! -type d -printf '%P\t%s %T@\n') |
		awk -F'\t' 'NR == FNR { planned[$0]; next } !($1 in planned)' "$PLAN/paths" - | sort | short_sum)
}

# source_sum kernel|perf: changes with any file that it is built from.
source_sum() {
	local where=(-path './tools/*')
	[[ $1 == perf ]] || where=(-path ./tools -prune -o)
	{ echo "$base_sum" && content_sums "$PLAN/new" . "${where[@]}"; } | short_sum
}

# Build output in the user's tree, and ours in the stage, which rsync must not delete.
unstaged_patterns() {
	printf '%s\n' .git "/$TREE_RECORD" '/zenpmu-*' '*.o' '*.ko' '*.a' '.*.cmd' __pycache__ \
		/vmlinux '/.tmp_*' /rpmbuild /linux.tar.gz '/certs/signing_key.*'
	sed 's,^,/,' "$PLAN/paths"
}

# cp is twice as fast as rsync, and shares the blocks on XFS and Btrfs. It would take a tree's objects too.
copy_large_directories() {
	local dir
	mkdir "$stage"
	[[ ! -e $tree/.config ]] || return 0
	for dir in "$tree"/{Documentation,arch,drivers,fs,include,kernel,lib,net,scripts,sound,tools}; do
		[[ ! -d $dir ]] || cp -r --reflink=auto "$dir" "$stage"
	done
}

# Unchanged files keep their time stamps, so that a rebuild compiles only what differs.
update_stage() {
	local path method=(--checksum)
	[[ -z $stage_lock ]] || return 0
	hold_cache_dir "$work" stage_lock
	[[ -d $stage ]] || rm -f "$work"/{planned,base-*}
	if [[ ! -e $work/base-$base_sum ]]; then
		say "copying $tree to $stage"
		rm -f "$work"/base-*
		unstaged_patterns >"$SCRATCH/unstaged"
		if [[ ! -d $stage ]]; then
			copy_large_directories
			method=(--inplace --size-only)
		fi
		# Until a first copy is whole, what is excluded is the tree's, and came with cp.
		[[ -e $work/planned ]] || method+=(--delete-excluded)
		rsync -rlp "${method[@]}" --chmod=u+w --delete --exclude-from="$SCRATCH/unstaged" "$tree/" "$stage" >/dev/null
	fi
	touch "$work/planned"
	{
		cat "$PLAN/paths"
		# What only an earlier series had; rsync has restored the files that it changed.
		grep -vxFf "$PLAN/paths" "$work/planned" | while IFS= read -r path; do
			[[ -e $tree/$path ]] || echo "$path"
		done || true
	} | while IFS= read -r path; do
		[[ ! -e $PLAN/new/$path ]] || continue
		rm -f "$stage/$path"
		# perf turns every directory of event tables into code, even an empty one.
		[[ ! -d $stage/${path%/*} ]] || rmdir --ignore-fail-on-non-empty "$stage/${path%/*}"
	done
	cp "$PLAN/paths" "$work/planned"
	rsync -rlpc "$PLAN/new/" "$stage"
	if [[ -e $stage/.config || -e $stage/include/config || -e $stage/arch/x86/include/generated ]]; then
		logged "cleaning the copy" "$work/mrproper.log" clean_stage
	fi
	touch "$work/base-$base_sum"
}

# Lets other runs have the tree and its copy.
close_stage() {
	close_tree
	[[ -z $stage_lock ]] || exec {stage_lock}<&-
}

# mrproper would also take our objects, so they step aside.
clean_stage() {
	local kept=("$stage"/zenpmu-*)
	((${#kept[@]} == 0)) || mv "${kept[@]}" "$work"
	make -C "$stage" mrproper || return
	((${#kept[@]} == 0)) || mv "$work"/zenpmu-* "$stage"
}

# pack_base SIGNING_KEY: prints an archive of the source without the series. The key must not travel.
pack_base() {
	local key archive
	key=$(cd "$tree" && realpath -m --relative-to=. -- "$1")
	archive=$work/base-$base_sum-$({ echo "$key" && content_sums "$PLAN/base" .; } | short_sum).tar.zst
	echo "$archive"
	[[ ! -e $archive ]] || return 0
	rm -f "$work"/base-*.tar.zst
	say "packing the source"
	cat "$PLAN/paths" - <<<"$key" | sed 's,^,./,' >"$SCRATCH/unpacked"
	(cd "$PLAN/base" && find . -type f -printf '%P\n') >"$SCRATCH/originals"
	tar -cb 256 --owner=0 --group=0 --anchored --transform 's,^\./,,S;s,^\.$,,S;s,^,linux/,S' \
		--exclude './zenpmu-*' --exclude '*/__pycache__' --no-wildcards \
		-C "$stage" -X "$SCRATCH/unpacked" . -C "$PLAN/base" -T "$SCRATCH/originals" |
		zstd -1qf -T"$JOBS" -o "$work/packing"
	mv "$work/packing" "$archive"
}
