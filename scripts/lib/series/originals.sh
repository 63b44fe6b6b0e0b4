# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The files that a tree had before ours took their place.

. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# earlier_versions IS_OURS DIR PATH...: puts into DIR the last version in git's history for which
# "IS_OURS FILE PATH" fails, if there was one.
earlier_versions() {
	local revision path paths=("${@:3}") listed mode blob
	local -A is_ours=()
	(($# > 2)) || return 0
	while read -r revision; do
		listed=$(tree_git ls-tree "$revision" -- "${paths[@]}" 2>/dev/null) || break
		paths=()
		while read -r mode _ blob path && [[ $path ]]; do
			[[ ${is_ours["$blob $path"]:-} ]] || tree_git cat-file blob "$blob" >"$SCRATCH/earlier"
			if [[ ${is_ours["$blob $path"]:-} ]] || "$1" "$SCRATCH/earlier" "$path"; then
				is_ours["$blob $path"]=1 paths+=("$path")
			else
				install -D -m "${mode:3:3}" "$SCRATCH/earlier" "$2/$path"
			fi
		done <<<"$listed"
		((${#paths[@]})) || break
	done < <(echo HEAD && tree_git rev-list --first-parent HEAD -- "${paths[@]}" | sed -u 's/$/^/')
}

# recover_originals DIR: those that it lacks. Release 0.1.0 and 'git am' keep none in the tree.
recover_originals() {
	local path lacking=()
	is_git_tree || return 0
	for path in "${!found_kind[@]}"; do
		[[ ${found_kind[$path]} != Replaces || -e $1/$path ]] || lacking+=("$path")
	done
	earlier_versions is_some_release "$1" "${lacking[@]}"
}
