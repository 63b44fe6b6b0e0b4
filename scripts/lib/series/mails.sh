# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Joins the chosen patches with their whole files into ordinary ones.

. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/plan.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

PROJECT_AUTHOR='zenpmu <zenpmu@zenpmu.invalid>'

# git_user AUTHOR|COMMITTER: as git knows the user in $tree, or here. It fails if git would have to guess.
git_user() {
	local ident
	ident=$(git -C "${tree:-.}" -c user.useConfigOnly=true var "GIT_$1_IDENT" 2>/dev/null) && echo "${ident%>*}>"
}

user_or_project() {
	git_user "$1" || echo "$PROJECT_AUTHOR"
}

# Prints the user, if SIGNOFF= asks for it.
signer() {
	case ${SIGNOFF:-0} in
	0) ;;
	1) git_user COMMITTER || die "SIGNOFF=1 needs your name" "Set user.name and user.email with 'git config --global'." ;;
	*) die "SIGNOFF= takes 1 or 0" ;;
	esac
}

# new_file_diff PATH FILE
new_file_diff() {
	[[ ! -x $2 ]] || printf 'diff --git a/%s b/%s\nnew file mode 100755\n' "$1" "$1"
	diff -u --label /dev/null --label "b/$1" /dev/null "$2" || (($? == 1))
}

# diff_of PATCH: for a tree, from its base to its new files, which hold its own edits too.
diff_of() {
	local kind path source
	while read -r kind path source; do
		[[ $kind == Hook ]] || continue
		if [[ ${found_kind[$path]:-} == Hook ]] && ! patch_dir "$PLAN/base" "$SOURCES/$source" --check; then
			file_diff "$path" "$PLAN/base/$path" "$PLAN/new/$path"
		else
			cat "$SOURCES/$source"
		fi
	done <<<"${chosen_parts[$1]}"
	while read -r kind path source; do
		[[ $kind == Adds || $kind == Replaces ]] || continue
		if [[ -z $tree ]]; then
			new_file_diff "$path" "$SOURCES/$source"
		elif [[ -f $PLAN/base/$path ]]; then
			file_diff "$path" "$PLAN/base/$path" "$PLAN/new/$path"
		else
			new_file_diff "$path" "$PLAN/new/$path"
		fi
	done <<<"${chosen_parts[$1]}"
}

# Sums the lines gained and lost, which neither a rebase nor another diff algorithm changes.
change_sum() {
	awk '/^(--- (a\/|\/dev\/null)|\+\+\+ (b\/|\/dev\/null))/ { body = 1; next }
		body && /^[+-]/ { net[substr($0, 2)] += /^\+/ ? 1 : -1 }
		END { for (line in net) if (net[line]) print net[line], line }' | sort | short_sum
}

# patch_trailer PATCH, with its diff on standard input.
patch_trailer() {
	printf 'Zenpmu-Patch: %s format=%d series=%s sum=%s\n' "$1" "$TREE_FORMAT" "$SERIES_VERSION" "$(change_sum)"
}

# message_body PATCH: it starts with the blank line after the subject.
message_body() {
	sed -E '1d; /^---$/,$d; /^(Adds|Replaces): /d' "$ROOT/patches/$1.patch"
}

# write_mails DIR [AUTHOR [SIGNER]]
write_mails() {
	local name number=0 file
	mkdir -p "$1"
	for name in "${chosen[@]}"; do
		printf -v file '%s/%04d-zenpmu-%s.patch' "$1" $((number += 1)) "${name//\//-}"
		diff_of "$name" >"$SCRATCH/diff"
		{
			printf 'From %040d Mon Sep 17 00:00:00 2001\n' 0
			printf 'From: %s\nSubject: [PATCH %d/%d] %s\n' "${2:-$PROJECT_AUTHOR}" $number ${#chosen[@]} "${subject_of[$name]}"
			message_body "$name"
			patch_trailer "$name" <"$SCRATCH/diff"
			[[ -z ${3:-} ]] || printf 'Signed-off-by: %s\n' "$3"
			echo ---
			cat "$SCRATCH/diff"
		} >"$file"
	done
}
