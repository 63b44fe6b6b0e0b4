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
	# By path, for a whole file of ours: the patch, the kind of part, and the source that it was.
	declare -A found_patch=() found_kind=() found_source=()
	# By "PATCH PATH", for a hook of ours: its source. A file may have hooks of several patches.
	declare -A found_hooks=()
	# The paths of our whole files that someone has edited.
	declare -A is_edited=()
	# Lines for the user, each naming a patch, a file and the way out, and the patches that they are about.
	conflicts=()
	declare -A is_conflicting=()
	# Those of them that the tree's own code is in the way of.
	declare -A is_misfit=()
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

# misfit PATCH WHAT WAY_OUT
# shellcheck disable=SC2034 # shared
misfit() {
	is_misfit[$1]=1
	conflict "$@"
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
	done < <(awk -v path="$2" '$4 == path && !seen[$3, $6]++ { print $3, $5 }' "$ALL_PARTS")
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

# Prints "same PATCH KIND PATH SOURCE" for each of the tree's files that equals one of ours. For each
# version that another file may be an edit of, it prints how many files of that patch speak against it,
# how many of all, whether one of the patch speaks for it, the state's age, and those four words.
compare_sums() {
	(cd "$PLAN/now" && find . -type f -printf '%P\0' | xargs -0r sha256sum) | awk '
		FILENAME == "-" { sum[$2] = $1; next }
		$3 == "Hook" || !($4 in sum) { next }
		{ row[++rows] = $0 }
		$6 == sum[$4] {
			agreeing[$1]++
			is_there[$1, $2] = 1
			if (!($4 in found)) { found[$4]; all++; print "same", $2, $3, $4, $5 }
		}
		END {
			for (i = 1; i <= rows; i++) {
				$0 = row[i]
				against[$1, $2] += $4 in found && $6 != sum[$4]
			}
			for (i = 1; i <= rows; i++) {
				$0 = row[i]
				if (!($4 in found)) print against[$1, $2], all - agreeing[$1], is_there[$1, $2] + 0, i, $2, $3, $4, $5
			}
		}' - "$ALL_PARTS"
}

# is_ours_edited RELEASE_AND_PATCH_ARE_THERE KIND PATH SOURCE
is_ours_edited() {
	(($1)) || resembles "$PLAN/now/$3" "$2" "$4" ||
		{ [[ $2 == Replaces && -f $tree/$ORIGINALS/$3 ]] && ! cmp -s "$tree/$ORIGINALS/$3" "$tree/$3"; }
}

# An edit may bring a file nearer to another release, so the other files say which one it comes from:
# first those of its patch, then all. After that the nearest wins, and then the older.
find_whole_files() {
	local in_patch in_all is_there age patch kind path source
	compare_sums >"$SCRATCH/compared"
	while read -r _ patch kind path source; do
		note_found "$patch" "$kind" "$path" "$source"
	done < <(sed -n '/^same /p' "$SCRATCH/compared")

	sed '/^same /d' "$SCRATCH/compared" | sort -k1,1n -k2,2n -k4,4nr | awk '!seen[$3, $6, $7, $8]++' >"$SCRATCH/versions"
	while read -r in_patch in_all is_there age patch kind path source; do
		is_ours_edited "$is_there" "$kind" "$path" "$source" || continue
		echo "$in_patch $in_all $(words_between "$SOURCES/$source" "$PLAN/now/$path") $age $patch $kind $path $source"
	done <"$SCRATCH/versions" >"$SCRATCH/near"
	while read -r _ _ _ _ patch kind path source; do
		[[ -z ${found_patch[$path]:-} ]] || continue
		note_found "$patch" "$kind" "$path" "$source"
		is_edited[$path]=1
	done < <(sort -k1,1n -k2,2n -k3,3n -k4,4nr "$SCRATCH/near")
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

# Prints "PATCH PATH SOURCE alone|with-files" for the hooks that may be in the tree. A vendor's own
# backport can have the same lines as a hook, so those of a patch with whole files count only beside one
# of them. One version of a hook may be a part of another, so the larger come first.
possible_hooks() {
	printf '%s\n' "${!found_patch[@]}" | sources=$SOURCES/ awk '
		function changed_lines(file,   line, count) {
			while ((getline line <file) > 0) count += line ~ /^[+-]/
			close(file)
			return count
		}
		FILENAME == "-" { found[$0]; next }
		$3 != "Hook" { has_files[$1, $2]; if ($4 in found) is_there[$1, $2]; next }
		{ company = !(($1, $2) in has_files) ? "alone" : ($1, $2) in is_there ? "with-files" : "" }
		company && !seen[$2, $6]++ { print changed_lines(ENVIRON["sources"] $5), $2, $4, $5, company }
	' - "$ALL_PARTS" | sort -s -k1,1nr | cut -d' ' -f2-
}

# Of the possible hooks, prints those that add no line which the base lacks, as "whole ROW", and those
# with a telling line there, as "trace ROW". Of a hook that is alone, only the comments are surely ours.
look_for_hooks() {
	base=$PLAN/base/ sources=$SOURCES/ awk '
		!($2 in is_read) {
			is_read[$2]
			while ((getline line <(ENVIRON["base"] $2)) > 0) has[$2, line]
		}
		{
			is_whole = 1
			is_trace = 0
			while ((getline line <(ENVIRON["sources"] $3)) > 0) {
				if (line ~ /^\+\+\+ / || !sub(/^\+/, "", line)) continue
				if (!(($2, line) in has)) { is_whole = 0; continue }
				sub(/^[ \t]+/, "", line)
				if (length(line) >= 16 && ($4 != "alone" || line ~ /^(#|\/\*) /)) is_trace = 1
			}
			close(ENVIRON["sources"] $3)
			if (is_whole) print "whole", $0
			if (is_trace) print "trace", $0
		}' "$SCRATCH/possible"
}

# unhook DIR SOURCE: stable updates change the lines around a hook, so one line of context has to do.
unhook() {
	patch_dir "$1" "$SOURCES/$2" -R -C1
}

take_out_hooks() {
	local match patch path source
	possible_hooks >"$SCRATCH/possible"
	look_for_hooks >"$SCRATCH/seen"
	while read -r match patch path source _; do
		[[ $match == whole && -z ${found_hooks["$patch $path"]:-} ]] || continue
		if unhook "$PLAN/base" "$source"; then found_hooks["$patch $path"]=$source; fi
	done <"$SCRATCH/seen"

	look_for_hooks >"$SCRATCH/seen"
	while read -r match patch path _; do
		[[ $match == trace && -z ${found_hooks["$patch $path"]:-}${is_conflicting[$patch]:-} ]] || continue
		conflict "$patch" "$path was edited after the patch was applied, in or beside our lines" \
			"Undo the edit, move it a line away from ours, or keep it with 'make refresh'."
	done <"$SCRATCH/seen"
}

hooked_paths() {
	local hook
	for hook in "${!found_hooks[@]}"; do echo "${hook#* }"; done | sort -u
}

# The files that are ours, or have lines of ours.
found_paths() {
	hooked_paths
	((${#found_patch[@]} == 0)) || printf '%s\n' "${!found_patch[@]}"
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
