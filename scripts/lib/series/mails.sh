# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Joins the chosen patches with their whole files into ordinary ones.

. "$ROOT/scripts/lib/series/choice.sh"
. "$ROOT/scripts/lib/series/files.sh"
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

# hook_diff PATCH PATH SOURCE: the stored hook, unless the code around it has changed since it went in.
hook_diff() {
	local i trial=$SCRATCH/hook-diff
	if [[ ${found_hooks["$1 $2"]:-} != "$3" ]] || patch_dir "$PLAN/base" "$SOURCES/$3" --check; then
		cat "$SOURCES/$3"
		return
	fi
	copy_file "$PLAN/new/$2" "$trial/$2"
	for ((i = ${#chosen[@]} - 1; i >= 0; i--)); do
		[[ ${chosen_parts[${chosen[i]}]} =~ Hook\ "$2"\ ([^[:space:]]+) ]] || continue
		cp "$trial/$2" "$trial/after"
		unhook "$trial" "${BASH_REMATCH[1]}" || die "cannot tell the hooks in $2 apart"
		[[ ${chosen[i]} != "$1" ]] || break
	done
	file_diff "$2" "$trial/$2" "$trial/after"
}

# diff_of PATCH: for a tree, from its base to its new files, which hold its own edits too.
diff_of() {
	local kind path source
	while read -r kind path source; do
		if [[ $kind == Hook ]]; then hook_diff "$1" "$path" "$source"; fi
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

# upstream_tag [PATCH]: the line that OpenCloudOS asks for, if UPSTREAM_TAGS= does. Its check takes one
# commit id or a status. Without a PATCH, this is for a change that mainline has no part in.
upstream_tag() {
	[[ ${UPSTREAM_TAGS:-0} == 1 ]] || return 0
	if (($#)); then message_body "$1"; fi | awk '
		/^Link: .*\/torvalds\/c\// && !id { id = $2; sub(/.*\//, "", id) }
		/^Mainline: / && !/^Mainline: none/ { is_in_mainline = 1 }
		END {
			if (id) print "Upstream commit: " id
			else print "Upstream status: " (is_in_mainline ? "see Mainline, whose commit id is not known here" : "downstream-only")
		}'
}

check_message_options() {
	signer >/dev/null
	[[ ${UPSTREAM_TAGS:-0} == [01] ]] || die "UPSTREAM_TAGS= takes 1 or 0"
}

# mail_header NUMBER SUBJECT [AUTHOR [DATE]]
mail_header() {
	printf 'From %040d Mon Sep 17 00:00:00 2001\nFrom: %s\n' 0 "${3:-$PROJECT_AUTHOR}"
	[[ -z ${4:-} ]] || echo "Date: $4"
	printf 'Subject: [PATCH %d/%d] %s\n' "$1" ${#chosen[@]} "$2"
}

# write_mails DIR [AUTHOR [SIGNER [DATE]]]
write_mails() {
	local name number=0 file
	mkdir -p "$1"
	for name in "${chosen[@]}"; do
		printf -v file '%s/%04d-zenpmu-%s.patch' "$1" $((number += 1)) "${name//\//-}"
		diff_of "$name" >"$SCRATCH/diff"
		{
			mail_header $number "${subject_of[$name]}" "${2:-}" "${4:-}"
			message_body "$name"
			upstream_tag "$name"
			patch_trailer "$name" <"$SCRATCH/diff"
			[[ -z ${3:-} ]] || printf 'Signed-off-by: %s\n' "$3"
			echo ---
			cat "$SCRATCH/diff"
		} >"$file"
	done
}
