# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Keeps a private copy of $tree, with the series in it, for building. The user's tree is only
# read, so it may be patched or not, hold objects, and have spaces in its path.

# plan_stage: sets $WORK, $STAGE and the sums that name what is built from them.
plan_stage() {
	PLAN=$(mktemp -d -p "$SCRATCH")
	open_tree shared
	case ${SERIES:-on} in
	on) rehearse_apply ;;
	off) rehearse_revert && cp -a "$PLAN/base" "$PLAN/new" ;;
	*) die "SERIES= takes on or off" ;;
	esac
	stop_on_conflicts
	WORK=$CACHE/work/$(short_sum <<<"$tree")
	STAGE=$WORK/linux
	base_sum=$({
		(cd "$tree" && find . \( -name .git -o -name "$RECORD" \) -prune -o ! -type d -printf '%P\t%s %T@\n') |
			awk -F'\t' 'NR == FNR { planned[$0]; next } !($1 in planned)' "$PLAN/paths" - | sort
		content_sums "$PLAN/base" .
	} | short_sum)
	kernel_sum=$(content_sums "$PLAN/new" . -path ./tools -prune -o | short_sum)
	perf_sum=$(content_sums "$PLAN/new" . -path './tools/*' | short_sum)
}

# Build output in the user's tree, and ours in the stage, which rsync must not delete.
unstaged_patterns() {
	printf '%s\n' .git "/$RECORD" '/zenpmu-*' '*.o' '*.ko' '*.a' '.*.cmd' __pycache__ \
		/vmlinux '/.tmp_*' /rpmbuild /linux.tar.gz '/certs/signing_key.*'
	sed 's,^,/,' "$PLAN/paths"
}

# Unchanged files keep their time stamps, so that a rebuild compiles only what differs.
update_stage() {
	local path method=--checksum
	[[ -z ${stage_lock:-} ]] || return 0
	hold_cache_dir "$WORK"
	stage_lock=$held
	if [[ ! -e $WORK/base-$base_sum ]]; then
		say "copying $tree to $STAGE"
		rm -f "$WORK"/base-*
		unstaged_patterns >"$SCRATCH/unstaged"
		# A first copy has nothing to compare with, and nothing to keep whole.
		[[ -d $STAGE ]] || method=--inplace
		rsync -rlp $method --chmod=u+w --delete --exclude-from="$SCRATCH/unstaged" "$tree/" "$STAGE" >/dev/null
	fi
	touch "$WORK/planned"
	{
		cat "$PLAN/paths"
		# What only an earlier series had; rsync has restored the files that it changed.
		grep -vxFf "$PLAN/paths" "$WORK/planned" | while IFS= read -r path; do
			[[ -e $tree/$path ]] || echo "$path"
		done || true
	} | while IFS= read -r path; do
		[[ ! -e $PLAN/new/$path ]] || continue
		rm -f "$STAGE/$path"
		# perf turns every directory of event tables into code, even an empty one.
		[[ ! -d $STAGE/${path%/*} ]] || rmdir --ignore-fail-on-non-empty "$STAGE/${path%/*}"
	done
	cp "$PLAN/paths" "$WORK/planned"
	rsync -rlpc "$PLAN/new/" "$STAGE"
	if [[ -e $STAGE/.config || -e $STAGE/include/config || -e $STAGE/arch/x86/include/generated ]]; then
		logged "cleaning the copy" "$WORK/mrproper.log" clean_stage
	fi
	touch "$WORK/base-$base_sum"
}

# Lets other runs have the tree and its copy.
close_stage() {
	close_tree
	[[ -z ${stage_lock:-} ]] || exec {stage_lock}<&-
}

# mrproper would also take our objects, so they step aside.
clean_stage() {
	local kept=("$STAGE"/zenpmu-*)
	((${#kept[@]} == 0)) || mv "${kept[@]}" "$WORK"
	make -C "$STAGE" mrproper || return
	((${#kept[@]} == 0)) || mv "$WORK"/zenpmu-* "$STAGE"
}

# Sets $base_archive, the source without the series. A signing key in the tree must not travel.
pack_base() {
	local key
	key=$(config_value MODULE_SIG_KEY)
	key=$(cd "$tree" && realpath -m --relative-to=. -- "${key:-$GENERATED_KEY}")
	base_archive=$WORK/base-$base_sum-$(short_sum <<<"$key").tar.zst
	[[ ! -e $base_archive ]] || return 0
	say "packing the source"
	cat "$PLAN/paths" - <<<"$key" | sed 's,^,./,' >"$SCRATCH/unpacked"
	(cd "$PLAN/base" && find . -type f -printf '%P\n') >"$SCRATCH/originals"
	tar -c --owner=0 --group=0 --anchored --transform 's,^\./,,S;s,^\.$,,S;s,^,linux/,S' \
		--exclude './zenpmu-*' --exclude '*/__pycache__' --no-wildcards \
		-C "$STAGE" -X "$SCRATCH/unpacked" . -C "$PLAN/base" -T "$SCRATCH/originals" |
		zstd -qf -T"$JOBS" -o "$WORK/packing"
	mv "$WORK/packing" "$base_archive"
}
