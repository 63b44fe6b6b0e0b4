# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Plays the chosen patches through on copies, one patch at a time.
#
#   $PLAN/new/           the files as they are to become
#   $PLAN/after/         each hooked file as each patch leaves it, named PATCH/PATH with colons for slashes
#   $PLAN/changes        the paths that differ from now
#   $PLAN/steps          "PATCH PATH" for each of them and each patch that changes it, in order

. "$ROOT/scripts/lib/series/choice.sh"
. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"

# Those that go, from the last to the first, and then the chosen ones.
patch_order() {
	local name
	awk '!seen[$2]++ { print $2 }' "$ALL_PARTS" | tac | while read -r name; do
		[[ -v chosen_parts[$name] ]] || echo "$name"
	done
	((${#chosen[@]} == 0)) || printf '%s\n' "${chosen[@]}"
}

does_not_fit() {
	misfit "$1" "does not fit $2" "If part of it is there, take that out. Otherwise adapt its hook: see docs/develop/patches.md."
}

# change_hook PATCH PATH [SOURCE]: one that is there stays, wherever the code around it has gone.
change_hook() {
	local found=${found_hooks["$1 $2"]:-}
	[[ $found != "${3:-}" ]] || return 0
	# Only one hook in the place of another can leave the file as it was.
	if [[ $found && ${3:-} && -f $PLAN/new/$2 ]]; then cp "$PLAN/new/$2" "$SCRATCH/before-hook"; fi
	if { [[ $found ]] && ! unhook "$PLAN/new" "$found"; } || { [[ ${3:-} ]] && ! patch_dir "$PLAN/new" "$SOURCES/$3"; }; then
		[[ ${is_conflicting[$1]:-} ]] || does_not_fit "$1" "$2"
	elif [[ -z $found || -z ${3:-} ]] || ! cmp -s "$SCRATCH/before-hook" "$PLAN/new/$2"; then
		cp "$PLAN/new/$2" "$PLAN/after/${1//\//:}:${2//\//:}"
		echo "$1 $2" >>"$PLAN/hook-steps"
	fi
}

# merge_edits PATCH PATH SOURCE
merge_edits() {
	local status=0 lines
	copy_file "$SOURCES/$3" "$PLAN/new/$2"
	plain_git merge-file -L "zenpmu $SERIES_VERSION" -L earlier -L 'your tree' \
		"$PLAN/new/$2" "$SOURCES/${found_source[$2]}" "$PLAN/now/$2" || status=$?
	((status < 128)) || die "cannot merge $2 in $SCRATCH"
	((status)) || return 0
	mapfile -t lines < <(awk '/^<<<<<<< /, /^>>>>>>> / { print NR ": " $0 }' "$PLAN/new/$2")
	conflict "$1" "$2 was edited in lines that this release changes too" \
		"Revert that edit, apply, and make it again if it is still needed." "${lines[@]}"
}

play_patch() {
	local kind path source hook
	for hook in "${!found_hooks[@]}"; do
		if [[ $hook == "$1 "* && ${chosen_parts[$1]:-} != *"Hook ${hook#* } "* ]]; then change_hook "$1" "${hook#* }"; fi
	done
	while read -r kind path source; do
		if [[ $kind == Hook ]]; then
			change_hook "$1" "$path" "$source"
		elif [[ $kind == Adds && -e $PLAN/base/$path ]]; then
			does_not_fit "$1" "$path"
		elif [[ $kind && ${is_edited[$path]:-} ]]; then
			merge_edits "$1" "$path" "$source"
		elif [[ $kind && $source == "current/$path" ]]; then
			echo "$path" >>"$PLAN/to-copy"
		elif [[ $kind ]]; then
			copy_file "$SOURCES/$source" "$PLAN/new/$path"
		fi
	done <<<"${chosen_parts[$1]:-}"
}

# Prints "PATCH PATH" for the whole files of the chosen patches, and for what others are ours now.
owners_of_files() {
	local name kind path
	{
		for name in "${chosen[@]}"; do
			while read -r kind path _; do [[ ${kind:-Hook} == Hook ]] || echo "$name $path"; done <<<"${chosen_parts[$name]}"
		done
		for path in "${!found_patch[@]}"; do echo "${found_patch[$path]} $path"; done
	} | awk '!seen[$2]++'
}

# Prints the patches of which the tree has a part.
present_patches() {
	local name path
	{
		owners_of_files | while read -r name path; do [[ -z ${found_patch[$path]:-} ]] || echo "$name"; done
		for name in "${!found_hooks[@]}"; do echo "${name% *}"; done
	} | sort -u
}

play_patches() {
	local name
	cp -a "$PLAN/base" "$PLAN/new"
	hooked_paths | copy_existing "$PLAN/now" "$PLAN/new"
	patch_order >"$PLAN/order"
	mkdir "$PLAN/after"
	: >"$PLAN/hook-steps"
	: >"$PLAN/to-copy"
	while read -r name; do play_patch "$name"; done <"$PLAN/order"
	# All at once, for speed. No hook changes a whole file of ours.
	copy_files "$SOURCES/current" "$PLAN/new" "$PLAN/to-copy"
	differing_paths "$PLAN/now" "$PLAN/new" <"$PLAN/paths" >"$PLAN/changes"
	owners_of_files | sort - "$PLAN/hook-steps" | awk 'FILENAME == ARGV[1] { changes[$1]; next }
		FILENAME == "-" { if ($2 in changes) steps[$1] = steps[$1] $0 "\n"; next }
		{ printf "%s", steps[$1] }' "$PLAN/changes" - "$PLAN/order" >"$PLAN/steps"
}

judge_chosen() {
	local name need
	local -A is_there=() differs=()
	for name in $(present_patches); do is_there[$name]=1; done
	while read -r name _; do differs[$name]=1; done <"$PLAN/steps"
	for name in "${chosen[@]}"; do
		case ${is_conflicting[$name]:-0}${is_there[$name]:-0}${differs[$name]:-0} in
		1??) state[$name]=conflicting ;;
		00?) state[$name]=missing ;;
		010) state[$name]=applied ;;
		011) state[$name]=outdated ;;
		esac
	done
	for name in "${chosen[@]}"; do
		for need in ${needs_of[$name]}; do
			case ${state[$need]}/${state[$name]} in
			conflicting/*) state[$name]=conflicting ;;
			outdated/applied | missing/applied) state[$name]=outdated ;;
			esac
		done
	done
}

# Leaving a feature out cures a patch that does not fit, but not an edit that collides with ours.
suggest_leaving_out() {
	local name lost=() is_anything_left=''
	((${#is_misfit[@]} && ${#is_misfit[@]} == ${#is_conflicting[@]})) || return 0
	for name in "${chosen[@]}"; do
		[[ ${feature_of[$name]} != - ]] || continue
		if [[ ${state[$name]} == conflicting ]]; then lost+=("${feature_of[$name]}"); else is_anything_left=1; fi
	done
	if [[ $is_anything_left ]]; then
		conflicts+=("To go on without ${lost[*]}, run this, and give later commands the same FEATURES=:"
			"    $(command_without "${lost[@]}")")
	fi
}

# plan_series [PATCH...]: after read_state.
plan_series() {
	choose_patches "$@"
	play_patches
	judge_chosen
	suggest_leaving_out
}

# For the tree itself, which keeps each feature that FEATURES= does not leave out by name. A file
# may have moved to another patch since, and then keeps that one.
plan_update() {
	local kept
	read_state
	mapfile -t kept < <(
		present_patches
		printf '%s\n' "${!found_patch[@]}" |
			awk 'FILENAME == "-" { found[$0]; next } $1 == "current" && $4 in found { print $2 }' - "$ALL_PARTS"
	)
	plan_series "${kept[@]}"
	refuse_to_lose_edits "$PLAN/new"
}

plan_revert() {
	read_state
	play_patches
	refuse_to_lose_edits "$PLAN/new"
}
