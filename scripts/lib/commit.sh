# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Carries a rehearsed plan into $tree: as files and a record, or as commits.

check_git_state() {
	local git_dir marker edit
	git_dir=$(tree_git rev-parse --absolute-git-dir)
	for marker in MERGE_HEAD CHERRY_PICK_HEAD rebase-apply rebase-merge index.lock; do
		[[ ! -e $git_dir/$marker ]] || problem "git is busy ($git_dir/$marker exists): finish or abort that first"
	done
	uncommitted_edits <"$1" >"$SCRATCH/edits"
	while IFS= read -r edit; do
		problem "${edit:3} has uncommitted edits: commit or stash them"
	done <"$SCRATCH/edits"
}

# Our commits can be dropped if nothing lies on top of them and no remote is known to have them.
record_is_private_tip() {
	((${#recorded_commits[@]})) &&
		[[ $(tree_git rev-list --reverse -n ${#recorded_commits[@]} HEAD --not --remotes) == "$(printf '%s\n' "${recorded_commits[@]}")" ]]
}

message_of_mail() {
	sed -nE '/^---$/q; /^Subject: /,$ { s/^Subject: (\[PATCH[^]]*\] )?//; p }' "$1"
}

revert_message() {
	printf 'Revert "%s"\n\nZenpmu-Reverts: %s\n' "$(message_of_mail "$1" | sed -n 1p)" "$(recorded_name "$1")"
}

import_data() {
	local lines IFS='' text
	mapfile lines <"$1"
	text=${lines[*]}
	printf 'data %d\n%s' ${#text} "$text"
}

# import_commit PATCH [-R], with the message in $SCRATCH/message. Prints git fast-import commands.
import_commit() {
	local path file
	patch_dir "$PLAN/step" "$@" || die "cannot rehearse $1" "$(<"$SCRATCH/patch-errors")"
	printf 'commit refs/zenpmu/pending\nmark :1\nauthor %s %s\ncommitter %s\n' "$AUTHOR" "$now" "$committer"
	import_data "$SCRATCH/message"
	printf 'from %s\n' "$parent"
	parent=:1
	while IFS= read -r path; do
		file=$PLAN/step/$path
		if [[ -f $file ]]; then
			if [[ -x $file ]]; then echo "M 755 inline $path"; else echo "M 644 inline $path"; fi
			import_data "$file"
		else
			printf 'D %s\n' "$path"
		fi
	done < <(paths_in "$1")
}

# Prints the commit that HEAD is to become. Only objects are written; no ref or index is.
make_commits() {
	local record=("$PLAN"/record/*.patch) parent now committer file i
	now=$(date '+%s %z')
	committer=$(tree_git var GIT_COMMITTER_IDENT 2>/dev/null) || committer="$AUTHOR $now"
	if record_is_private_tip; then
		parent=$(tree_git rev-parse "${recorded_commits[0]}^")
		record=()
		cp -a "$PLAN/base" "$PLAN/step"
	else
		parent=$(tree_git rev-parse HEAD)
		cp -a "$PLAN/now" "$PLAN/step"
	fi
	{
		for ((i = ${#record[@]} - 1; i >= 0; i--)); do
			revert_message "${record[i]}" >"$SCRATCH/message"
			import_commit "${record[i]}" -R
		done
		for file in "$PLAN"/series/*.patch; do
			message_of_mail "$file" >"$SCRATCH/message"
			import_commit "$file"
		done
	} >"$SCRATCH/import"
	if [[ $parent != :1 ]]; then
		echo "$parent"
		return
	fi
	printf '\nget-mark :1\nreset refs/zenpmu/pending\n\n' >>"$SCRATCH/import"
	tree_git fast-import --quiet <"$SCRATCH/import" || die "git cannot store commits in $tree; nothing was changed"
}

# commit_plan DIR: makes the tree's files those of DIR.
commit_plan() {
	local head=''
	[[ -z $applied_by_hand ]] ||
		die "$tree has patches of this series that 'make apply' did not put there; nothing was changed" \
			"Take them out the way they went in, for example with 'git apply -R' or 'git revert'."
	[[ -w $tree ]] || problem "you may not write to it"
	if is_git_tree; then
		paths_in "$PLAN"/{record,series}/*.patch >"$SCRATCH/touched"
		check_git_state "$SCRATCH/touched"
	fi
	stop_on_problems "cannot change $tree"
	if is_git_tree; then head=$(make_commits); else write_record "$1"; fi
	{
		cat "$PLAN/paths"
		record_paths "$tree"
		record_paths "$1"
	} | sort -u | differing_paths "$tree" "$1" >"$SCRATCH/changed"
	change_tree "$1" "$SCRATCH/changed" "$head"
}
