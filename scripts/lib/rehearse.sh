# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Plays the series through on copies of the few files that it touches. $tree is only read.
#
#   $PLAN/paths     the files concerned
#   $PLAN/now/      as they are
#   $PLAN/record/   the patches of ours that are in them
#   $PLAN/base/     without those
#   $PLAN/series/   the patches that this release has for the tree
#   $PLAN/new/      with those

PLAN=$SCRATCH/plan

# Lines for the user, each naming a patch, a file and the way out.
conflicts=()
# By patch: missing, applied, outdated, conflicting, or why it is not chosen.
declare -A state
# Set if patches of ours were found by their content alone.
applied_by_hand=''

# copy_existing FROM TO: those of the paths on standard input that exist.
copy_existing() {
	local path found=()
	mkdir -p "$2"
	while IFS= read -r path; do
		[[ ! -e $1/$path ]] || found+=("$path")
	done
	((${#found[@]} == 0)) || (cd "$1" && cp --parents --preserve=mode,timestamps -t "$2" -- "${found[@]}")
}

# Sets $file to where a probe finds the path: the tree's file, without our patches.
find_unpatched() {
	file=$tree/$1
	[[ ! -e $PLAN/now/$1 && ! -e $PLAN/base/$1 ]] || file=$PLAN/base/$1
	[[ -f $file ]]
}

tree_text() {
	local file
	! find_unpatched "$1" || cat "$file"
}

tree_has() {
	local file
	find_unpatched "$1" && grep -qE "$2" "$file"
}

# patch_dir DIR FILE [-R]: all or nothing and without fuzz, whatever the user's git settings.
patch_dir() {
	GIT_DIR=/dev/null git -C "$1" apply -p1 --whitespace=nowarn --no-ignore-whitespace "${@:3}" "$2" \
		2>"$SCRATCH/patch-errors"
}

# The files on which patch_dir failed. Any other failure, such as a full disk, ends the run.
rejected_files() {
	sed -nE 's/^error: (\S+): (patch does not apply|already exists|No such file).*/\1/p' \
		"$SCRATCH/patch-errors" | sort -u | paste -sd' ' | grep . ||
		die "cannot rehearse the series in $SCRATCH" "$(<"$SCRATCH/patch-errors")"
}

conflict() {
	state[$1]=conflicting
	conflicts+=("patches/$1.patch: $2" "    $3")
}

undo_record() {
	local files=("$PLAN"/record/*.patch) i name rejected
	for ((i = ${#files[@]} - 1; i >= 0; i--)); do
		name=$(recorded_name "${files[i]}")
		state[$name]=applied
		if [[ $(change_sum "${files[i]}") != "$(trailer_field "${files[i]}" sum)" ]]; then
			conflict "$name" "was amended after it was applied ($(paths_in "${files[i]}" | paste -sd' '))" \
				"Keep the edits with 'make refresh', then drop that commit yourself."
		elif ! patch_dir "$PLAN/base" "${files[i]}" -R; then
			rejected=$(rejected_files)
			conflict "$name" "$rejected was edited after the patch was applied" \
				"Undo the edit, or keep it with 'make refresh'."
		fi
	done
}

undo_by_content() {
	local i name
	for ((i = ${#patches[@]} - 1; i >= 0; i--)); do
		name=${patches[i]}
		may_be_in_tree "$name" || continue
		diff_of "$name" >"$SCRATCH/diff"
		if [[ -s $SCRATCH/diff ]] && patch_dir "$PLAN/base" "$SCRATCH/diff" -R; then
			state[$name]=applied
			applied_by_hand=1
		fi
	done
}

# Only a file of our own tells our patch from a vendor's that happens to read the same. A patch
# without one is then found by its probe, as already there.
may_be_in_tree() {
	local kind path
	while read -r kind _ path; do
		[[ $kind != Adds || ! -e $PLAN/base/$path ]] || return 0
	done <<<"${files_of[$1]:-}"
	return 1
}

# The same patch in the record, whatever its number or release.
is_recorded() {
	grep -qE "^Zenpmu-Patch: $1 .* sum=$(trailer_field "${mail_file[$1]}" sum)" /dev/null "$PLAN"/record/*.patch
}

apply_chosen() {
	local name need rejected
	for name in "${chosen[@]}"; do
		[[ ${state[$name]:-} != conflicting ]] || continue
		if ! patch_dir "$PLAN/new" "${mail_file[$name]}"; then
			rejected=$(rejected_files)
			conflict "$name" "does not fit $rejected" \
				"If part of it is there, take that out. Otherwise adapt its hook: see docs/develop/patches.md."
		elif [[ ${state[$name]:-} != applied ]]; then
			state[$name]=missing
		elif [[ -z $applied_by_hand ]] && ! is_recorded "$name"; then
			state[$name]=outdated
		fi
		for need in ${needs_of[$name]}; do
			case ${state[$need]:-}/${state[$name]} in
			conflicting/* | outdated/applied) state[$name]=${state[$need]} ;;
			esac
		done
	done
}

# Fills the plan up to base/.
rehearse_revert() {
	read_record "$PLAN/record"
	local record=("$PLAN"/record/*.patch)
	{
		series_paths
		paths_in "${record[@]}"
	} | sort -u >"$PLAN/paths"
	copy_existing "$tree" "$PLAN/now" <"$PLAN/paths"
	cp -a "$PLAN/now" "$PLAN/base"
	if ((${#record[@]})); then undo_record; else undo_by_content; fi
}

rehearse_apply() {
	rehearse_revert
	cp -a "$PLAN/base" "$PLAN/new"
	choose_patches
	write_chosen "$PLAN/series" "$PLAN/base"
	apply_chosen
}

stop_on_conflicts() {
	((${#conflicts[@]} == 0)) || die "conflict in $tree; nothing was changed" "${conflicts[@]}"
}

# differing_paths DIR DIR: of the paths on standard input.
differing_paths() {
	local path
	while IFS= read -r path; do
		[[ -e $1/$path || -e $2/$path ]] || continue
		[[ -e $1/$path && -e $2/$path ]] && cmp -s "$1/$path" "$2/$path" || printf '%s\n' "$path"
	done
}

# 'git apply' and patch leave the series in the files alone.
warn_if_uncommitted() {
	is_git_tree && [[ " ${state[*]} " == *" applied "* ]] || return 0
	uncommitted_edits <"$PLAN/paths" >"$SCRATCH/edits"
	[[ ! -s $SCRATCH/edits ]] ||
		say "files of the series are not committed: packaging that archives a commit, as dist-rpm does, leaves them out"
}

print_features() {
	local name
	for name in "${patches[@]}"; do
		[[ ${feature_of[$name]} == - ]] ||
			printf '%-14s %-18s %s\n' "${feature_of[$name]}" "${state[$name]}" "${subject_of[$name]#*: }"
	done
}
