# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Carries a plan into $tree. A git tree gets a commit for each patch that changes, on top of what it has.

. "$ROOT/scripts/lib/series/choice.sh"
. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/journal.sh"
. "$ROOT/scripts/lib/series/mails.sh"
. "$ROOT/scripts/lib/series/plan.sh"
. "$ROOT/scripts/lib/series/record.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/state.sh"
. "$ROOT/scripts/lib/series/tree.sh"

check_git_state() {
	local git_dir marker edit
	git_dir=$(tree_git rev-parse --absolute-git-dir)
	for marker in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-apply rebase-merge index.lock; do
		[[ ! -e $git_dir/$marker ]] || problem "git is busy ($git_dir/$marker exists): finish or abort that first"
	done
	uncommitted_edits <"$1" >"$SCRATCH/edits"
	while IFS= read -r edit; do
		[[ $edit == "!! $TREE_RECORD/"* || $edit == "?? $TREE_RECORD/"* ]] ||
			problem "${edit:3} has uncommitted edits: commit or stash them"
	done <"$SCRATCH/edits"
}

# commit_message PATCH SIGNER
commit_message() {
	local subject=${subject_of[$1]}
	if [[ ! -v chosen_parts[$1] ]]; then
		printf 'Revert "%s"\n\nTake this patch of zenpmu out of the tree.\n\n' "$subject"
		upstream_tag
		echo "Zenpmu-Reverts: $1"
	elif [[ ${state[$1]} == missing ]]; then
		echo "$subject"
		message_body "$1"
		upstream_tag "$1"
	else
		printf '%s: Update %s to zenpmu %s\n\nBring this patch up to date:\n\n  %s\n\n' \
			"${subject%%: *}" "$1" "$SERIES_VERSION" "${subject#*: }"
		message_body "$1" | sed -n '/^Mainline: /,$p'
		upstream_tag
	fi
	[[ ! -v chosen_parts[$1] ]] || diff_of "$1" | patch_trailer "$1"
	[[ -z $2 ]] || printf 'Signed-off-by: %s\n' "$2"
}

import_data() {
	local lines IFS='' text
	mapfile lines <"$1"
	text=${lines[*]}
	printf 'data %d\n%s' ${#text} "$text"
}

# Prints "PATCH PATH" for the paths on standard input, in the order of the commits. A file that ours
# replaces is kept by the same commit. What else the record holds goes with the last one.
paths_by_patch() {
	owners_of_files >"$SCRATCH/owners"
	awk -v kept="$ORIGINALS/" 'FILENAME == ARGV[1] { order[++count] = $1; next }
		FILENAME == ARGV[2] { lines[$1] = lines[$1] $0 "\n"; has_step[$2]; next }
		FILENAME == ARGV[3] { owner[kept $2] = $1; next }
		$1 in has_step { next }
		$1 in owner { lines[owner[$1]] = lines[owner[$1]] owner[$1] " " $1 "\n"; next }
		{ others[$1] }
		END {
			for (i = 1; i <= count; i++)
				if (order[i] in lines) printf "%s", lines[last = order[i]]
			for (path in others) print last, path
		}' "$PLAN"/{order,steps} "$SCRATCH/owners" -
}

# import_commits PATH_LIST SIGNER: prints the commands for git fast-import.
import_commits() {
	local parent people now name path file mode last=''
	local -A mode_of=()
	parent=$(tree_git rev-parse HEAD) now=$(date '+%s %z')
	people="author $(user_or_project AUTHOR) $now"$'\n'"committer $(user_or_project COMMITTER) $now"
	# Where core.fileMode is off, the files' own modes mean nothing.
	while read -r mode _ _ path; do mode_of[$path]=$mode; done < <(xargs -rd'\n' git -C "$tree" ls-tree HEAD -- <"$1")
	paths_by_patch <"$1" >"$SCRATCH/by-patch"
	while read -r name path; do
		if [[ $name != "$last" ]]; then
			commit_message "$name" "$2" >"$SCRATCH/message"
			printf 'commit refs/zenpmu/pending\nmark :1\n%s\n' "$people"
			import_data "$SCRATCH/message"
			printf 'from %s\n' "$parent"
			parent=:1 last=$name
		fi
		file=$PLAN/after/${name//\//:}:${path//\//:}
		[[ -f $file ]] || file=$PLAN/new/$path
		if [[ -f $file ]]; then
			mode=644
			[[ ! -x $file ]] || mode=755
			echo "M ${mode_of[$path]:-$mode} inline $path"
			import_data "$file"
		else
			echo "D $path"
		fi
	done <"$SCRATCH/by-patch"
	printf '\nget-mark :1\nreset refs/zenpmu/pending\n\n'
}

# Prints the commit before those of ours that lie on top, and that no remote is known to have.
before_private_commits() {
	local commit listed parent other
	local -A parent_of=()
	commit=$(tree_git rev-parse HEAD)
	other=$(tree_git rev-list -n1 --first-parent -E --grep='^Zenpmu-(Patch|Reverts): ' --invert-grep HEAD --)
	while read -r listed parent; do
		parent_of[$listed]=$parent
	done < <(tree_git rev-list --parents --first-parent --no-merges --min-parents=1 HEAD --not --remotes ${other:+"$other"} --)
	while [[ ${parent_of[$commit]:-} ]]; do commit=${parent_of[$commit]}; done
	echo "$commit"
}

# make_commits PATH_LIST: prints what HEAD is to become. Only objects are written; no ref or index is.
make_commits() {
	local user head before
	user=$(signer)
	import_commits "$1" "$user" >"$SCRATCH/import"
	head=$(tree_git fast-import --quiet <"$SCRATCH/import") || die "git cannot store commits in $tree; nothing was changed"
	if ((${#chosen[@]} == 0)); then
		# A series that nobody else has seen leaves no trace.
		before=$(before_private_commits)
		[[ $(tree_git rev-parse "$before^{tree}") != "$(tree_git rev-parse "$head^{tree}")" ]] || head=$before
	fi
	echo "$head"
}

# Makes the tree's files those of $PLAN/new.
commit_plan() {
	local head='' changed=$SCRATCH/changed
	[[ -w $tree ]] || problem "you may not write to it"
	cp "$PLAN/changes" "$changed"
	write_record "$PLAN/new"
	record_paths "$tree" "$PLAN/new" | differing_paths "$tree" "$PLAN/new" >>"$changed"
	! is_git_tree || check_git_state "$changed"
	stop_on_problems "cannot change $tree"
	! is_git_tree || head=$(make_commits "$changed")
	change_tree "$PLAN/new" "$changed" "$head"
}
