# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Decides which patches $tree gets, and plays them through on copies, in $PLAN/new/.

. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/probes.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"

# shellcheck disable=SC2034 # shared
{
	chosen=()
	# By chosen patch: its parts for this tree, as lines of "KIND PATH SOURCE".
	declare -A chosen_parts=()
	# By patch: missing, applied, outdated, conflicting, or why it is not chosen.
	declare -A state=()
}

# For patches of earlier releases that others have taken the place of.
declare -A SUCCESSORS=(['perf/ibs-swfilt-hint']='perf/ibs-attr perf/ibs-range-hint')

all_features() {
	local name
	for name in "${patches[@]}"; do
		[[ ${feature_of[$name]} == - ]] || echo "${feature_of[$name]}"
	done
}

# Prints the features of FEATURES=, or all.
picked_features() {
	local names name known
	known=$(all_features | paste -sd' ')
	read -rd '' -a names < <(tr ',\r' '  ' <<<"${FEATURES:-}") || true
	for name in "${names[@]}"; do
		[[ " $known " == *" $name "* ]] || die "there is no feature '$name'" "FEATURES= takes: $known"
	done
	echo "${names[*]:-$known}"
}

# choose_patches [PATCH...]: those of the picked features, the given ones, and what they need.
choose_patches() {
	local -A needed=()
	local picked i name need
	picked=$(picked_features)
	for name; do
		for need in ${SUCCESSORS[$name]:-$name}; do
			[[ ${feature_of[$need]:--} == - ]] || needed[$need]=1
		done
	done
	for ((i = ${#patches[@]} - 1; i >= 0; i--)); do
		name=${patches[i]}
		if ! [[ ${needed[$name]:-} || " $picked " == *" ${feature_of[$name]} "* ]]; then
			state[$name]='left out'
		elif [[ ${there_probe[$name]} != - ]] && probe "${there_probe[$name]}"; then
			state[$name]='already there'
		elif [[ ${fits_probe[$name]} != - ]] && ! probe "${fits_probe[$name]}"; then
			state[$name]='not for this tree'
		else
			chosen=("$name" "${chosen[@]}")
			chosen_parts[$name]=$(parts_for_tree "$name")
			for need in ${needs_of[$name]}; do needed[$need]=1; done
		fi
	done
}

does_not_fit() {
	conflict "$1" "does not fit $2" "If part of it is there, take that out. Otherwise adapt its hook: see docs/develop/patches.md."
}

# put_hook PATCH PATH SOURCE: one that is there stays, wherever the code around it has gone.
put_hook() {
	if [[ ${found_kind[$2]:-} == Hook ]] && cmp -s "$SOURCES/$3" "$SOURCES/${found_source[$2]}"; then
		cp "$PLAN/now/$2" "$PLAN/new/$2"
	else
		patch_dir "$PLAN/new" "$SOURCES/$3" || [[ ${is_conflicting[$1]:-} ]] || does_not_fit "$1" "$2"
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

put_patch() {
	local kind path source
	while read -r kind path source; do
		if [[ $kind == Hook ]]; then
			put_hook "$1" "$path" "$source"
		elif [[ $kind == Adds && -e $PLAN/base/$path ]]; then
			does_not_fit "$1" "$path"
		elif [[ ${is_edited[$path]:-} ]]; then
			merge_edits "$1" "$path" "$source"
		elif [[ $kind ]]; then
			copy_file "$SOURCES/$source" "$PLAN/new/$path"
		fi
	done <<<"${chosen_parts[$1]}"
}

# owners_of_paths: prints "PATH PATCH" for what a chosen patch has, and for what else is ours now.
owners_of_paths() {
	local name path
	{
		for name in "${chosen[@]}"; do
			while read -r _ path _; do [[ -z $path ]] || echo "$path $name"; done <<<"${chosen_parts[$name]}"
		done
		for path in "${!found_patch[@]}"; do echo "$path ${found_patch[$path]}"; done
	} | awk '!seen[$1]++' | sort
}

judge_chosen() {
	local path name need
	local -A is_there=() differs=() changes=()
	differing_paths "$PLAN/now" "$PLAN/new" <"$PLAN/paths" >"$PLAN/changes"
	while read -r path; do changes[$path]=1; done <"$PLAN/changes"
	while read -r path name; do
		[[ -z ${found_patch[$path]:-} ]] || is_there[$name]=1
		[[ -z ${changes[$path]:-} ]] || differs[$name]=1
	done < <(owners_of_paths)
	for name in "${chosen[@]}"; do
		case ${is_conflicting[$name]:-0}${is_there[$name]:-0}${differs[$name]:-0} in
		1??) state[$name]=conflicting ;;
		00?) state[$name]=missing ;;
		010) state[$name]=applied ;;
		011) state[$name]=outdated ;;
		esac
		for need in ${needs_of[$name]}; do
			case ${state[$need]}/${state[$name]} in
			conflicting/*) state[$name]=conflicting ;;
			outdated/applied | missing/applied) state[$name]=outdated ;;
			esac
		done
	done
}

# plan_series [PATCH...]: after read_state. $PLAN/changes lists the paths that differ from now.
plan_series() {
	local name
	cp -a "$PLAN/base" "$PLAN/new"
	choose_patches "$@"
	for name in "${chosen[@]}"; do put_patch "$name"; done
	judge_chosen
}

# For the tree itself, where FEATURES= adds features and takes none away.
plan_update() {
	read_state
	plan_series "${found_patch[@]}"
	refuse_to_lose_edits "$PLAN/new"
}
