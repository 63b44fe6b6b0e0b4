# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads from the content of $tree which of its lines are ours, however they came there. It works on
# copies of the few files that the series touches.
#
#   $PLAN/paths   those files
#   $PLAN/now/    as they are
#   $PLAN/base/   without what is ours

. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# shellcheck disable=SC2034 # shared
{
	PLAN=$SCRATCH/plan
	# Where a tree keeps its own files that ours have replaced.
	ORIGINALS=$TREE_RECORD/original
	# By path, for what is ours: the patch, the kind of part, and the whole file or hook that it was.
	declare -A found_patch=() found_kind=() found_source=()
	# The paths of our whole files that someone has edited.
	declare -A is_edited=()
	# Lines for the user, each naming a patch, a file and the way out, and the patches that they are about.
	conflicts=()
	declare -A is_conflicting=()
}

# A file with so much of our text is ours, edited. A vendor's table has the same names and numbers as ours.
declare -A OURS_FROM_PERCENT=([Adds]=50 [Replaces]=80)

# conflict PATCH WHAT WAY_OUT [DETAIL...]
conflict() {
	local line
	is_conflicting[$1]=1
	conflicts+=("patches/$1.patch: $2")
	for line in "${@:3}"; do conflicts+=("    $line"); done
}

stop_on_conflicts() {
	((${#conflicts[@]} == 0)) || die "conflict in $tree; nothing was changed" "${conflicts[@]}"
}

# resembles FILE KIND SOURCE: by the bytes of the source's lines that the file has too.
resembles() {
	awk -v percent="${OURS_FROM_PERCENT[$2]}" '{ gsub(/[ \t]/, "") }
		FILENAME == ARGV[1] { has[$0]; next }
		!seen[$0]++ { all += length; if ($0 in has) shared += length }
		END { exit 100 * shared < percent * all }' "$1" "$SOURCES/$3"
}

# is_some_release FILE PATH: it is our file of that path, edited or not.
is_some_release() {
	local kind source
	while read -r kind source; do
		! resembles "$1" "$kind" "$source" || return 0
	done < <(awk -v path="$2" '$4 == path { print $3, $5 }' "$ALL_PARTS")
	return 1
}

words_between() {
	{ diff <(tr -s '[:space:]' '\n' <"$1") <(tr -s '[:space:]' '\n' <"$2") || (($? == 1)); } | awk '/^[<>]/ { n++ } END { print n + 0 }'
}

# note_found PATCH KIND PATH SOURCE
# shellcheck disable=SC2034 # shared
note_found() {
	found_patch[$3]=$1 found_kind[$3]=$2 found_source[$3]=$4
}

# Prints the whole files of every release whose path the tree has, each with "same" or "other" in front.
compare_sums() {
	(cd "$PLAN/now" && find . -type f -printf '%P\0' | xargs -0r sha256sum) >"$SCRATCH/tree-sums"
	(cd "$SOURCES" && awk '$3 != "Hook" { print $5 }' "$ALL_PARTS" | xargs -r sha256sum) >"$SCRATCH/source-sums"
	awk 'FILENAME != ARGV[3] { sum[FILENAME, $2] = $1; next }
		$3 != "Hook" && (ARGV[1], $4) in sum { print sum[ARGV[1], $4] == sum[ARGV[2], $5] ? "same" : "other", $0 }' \
		"$SCRATCH"/{tree,source}-sums "$ALL_PARTS"
}

# is_ours_edited RELEASE_AND_PATCH_ARE_THERE KIND PATH SOURCE
is_ours_edited() {
	[[ $1 ]] || resembles "$PLAN/now/$3" "$2" "$4" ||
		{ [[ $2 == Replaces && -f $tree/$ORIGINALS/$3 ]] && ! cmp -s "$tree/$ORIGINALS/$3" "$tree/$3"; }
}

# An edit may bring a file nearer to another release, so the other files say which one it comes from:
# first those of its patch, then all. After that the nearest wins, and then the older.
find_whole_files() {
	local match release patch kind path source
	local -A is_there=() against=()
	compare_sums >"$SCRATCH/compared"
	while read -r match release patch kind path source; do
		[[ $match == same ]] || continue
		is_there["$release $patch"]=1
		[[ ${found_patch[$path]:-} ]] || note_found "$patch" "$kind" "$path" "$source"
	done <"$SCRATCH/compared"
	while read -r match release patch kind path source; do
		[[ $match == same || -z ${found_patch[$path]:-} ]] || against["$release $patch"]+=x against[$release]+=x
	done <"$SCRATCH/compared"

	while read -r _ release patch kind path source; do
		[[ -z ${found_patch[$path]:-} ]] || continue
		is_ours_edited "${is_there["$release $patch"]:-}" "$kind" "$path" "$source" || continue
		echo "x${against["$release $patch"]:-} x${against[$release]:-} $(words_between "$SOURCES/$source" "$PLAN/now/$path")" \
			"$release $patch $kind $path $source"
	done <"$SCRATCH/compared" >"$SCRATCH/near"
	while read -r _ _ _ _ patch kind path source; do
		[[ -z ${found_patch[$path]:-} ]] || continue
		note_found "$patch" "$kind" "$path" "$source"
		is_edited[$path]=1
	done < <(sort -k1,1 -k2,2 -k3,3n -k4,4V "$SCRATCH/near")
}

# With core.autocrlf, git writes the files that it checks out with other line ends than it stores.
undo_checkout_line_ends() {
	! is_git_tree || { grep -rlZ $'\r$' "$1" || (($? == 1)); } | xargs -0r sed -i 's/\r$//'
}

take_out_whole_files() {
	local path
	for path in "${!found_patch[@]}"; do echo "$PLAN/base/$path"; done | xargs -rd'\n' rm
	for path in "${!found_patch[@]}"; do
		[[ ${found_kind[$path]} != Replaces || ! -f $tree/$ORIGINALS/$path ]] || cp "$tree/$ORIGINALS/$path" "$PLAN/base/$path"
	done
}

# Prints the hooks that may be in the tree. A vendor's own backport can have the same lines as a
# hook, so those of a patch with whole files count only beside one of them.
possible_hooks() {
	printf '%s\n' "${!found_patch[@]}" | awk 'FILENAME == "-" { found[$0]; next }
		$3 != "Hook" { has_files[$1, $2]; if ($4 in found) is_there[$1, $2]; next }
		!(($1, $2) in has_files) { print $2, $4, $5, "alone" }
		($1, $2) in is_there { print $2, $4, $5, "with-files" }' - "$ALL_PARTS"
}

# telling_lines SOURCE alone|with-files: of a hook that is alone, only the comments are surely ours.
telling_lines() {
	sed -nE '3,$s/^\+(.{16,})/\1/p' "$SOURCES/$1" | if [[ $2 == alone ]]; then sed -nE '/^\s*(# |\/\* )/p'; else cat; fi
}

# Stable updates change the lines around a hook, so one line of context has to do.
take_out_hooks() {
	local patch path source company
	possible_hooks >"$SCRATCH/possible"
	while read -r patch path source _; do
		[[ -z ${found_patch[$path]:-} && -f $PLAN/base/$path ]] || continue
		! patch_dir "$PLAN/base" "$SOURCES/$source" -R -C1 || note_found "$patch" Hook "$path" "$source"
	done <"$SCRATCH/possible"

	while read -r patch path source company; do
		[[ -z ${found_patch[$path]:-}${is_conflicting[$patch]:-} && -f $PLAN/base/$path ]] || continue
		! grep -qxFf <(telling_lines "$source" "$company") "$PLAN/base/$path" ||
			conflict "$patch" "$path was edited after the patch was applied, in or beside our lines" \
				"Undo the edit, move it a line away from ours, or keep it with 'make refresh'."
	done <"$SCRATCH/possible"
}

read_state() {
	local format
	while read -r format; do
		require_known_format "$format"
	done < <(sed -nE 's/^Zenpmu-Patch: .* format=(\S+).*/\1/p' /dev/null "$tree/$TREE_RECORD"/applied/*.patch | sort -u)
	rm -rf "$PLAN"
	mkdir "$PLAN"
	series_paths >"$PLAN/paths"
	copy_existing "$tree" "$PLAN/now" <"$PLAN/paths"
	undo_checkout_line_ends "$PLAN/now"
	cp -a "$PLAN/now" "$PLAN/base"
	find_whole_files
	take_out_whole_files
	undo_checkout_line_ends "$PLAN/base"
	take_out_hooks
}

# refuse_to_lose_edits DIR: of the files that it lacks, or has the tree's own version of.
refuse_to_lose_edits() {
	local path
	for path in $(printf '%s\n' "${!is_edited[@]}" | sort); do
		[[ ! -e $1/$path ]] || cmp -s "$1/$path" "$PLAN/base/$path" || continue
		conflict "${found_patch[$path]}" "$path was edited after the patch was applied, and would be taken out" \
			"Undo the edit, or keep it with 'make refresh'."
	done
}
