# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What vendors do to a git tree, $tree, and what zenpmu's next release does.

OUR_FILE=$AMD/zen/uncore/units.c
OUR_TABLE=tools/perf/pmu-events/arch/x86/amdzen5/recommended.json

in_tree() {
	git -C "$tree" "$@"
}

commit_count() {
	in_tree rev-list --count HEAD
}

vendor_commit() {
	echo "# $RANDOM" >>"$tree/Kbuild"
	in_tree commit -qm 'Do something else' Kbuild
}

# on_merged_branch COMMAND...: as a pull request comes in.
on_merged_branch() {
	in_tree checkout -q -B request
	"$@"
	in_tree checkout -q -
	vendor_commit
	in_tree merge -q --no-ff --no-edit request
}

# next_release: $PROJECT becomes a later release, which the caller then edits.
next_release() {
	use_project_copy
	zenpmu release >/dev/null
	echo 9.9.9 >"$PROJECT/VERSION"
}

# answers DIR: what status says, without the place.
answers() {
	zenpmu status KERNEL="$1" FORMAT=json | jq 'del(.tree, .replaced)'
}

# The files of HEAD, without git and without our record.
bare_copy() {
	rm -rf "$1" && mkdir "$1"
	in_tree -c core.autocrlf=false archive HEAD | tar -x -C "$1" --exclude=.zenpmu
}

shallow_clone() {
	git clone -q --depth 1 "file://$tree" "$tree.new"
	rm -rf "$tree" && mv "$tree.new" "$tree"
}

squash_history() {
	in_tree reset -q "$(in_tree commit-tree -m 'Import everything' 'HEAD^{tree}')"
}

rebase_on_vendor_commit() {
	local root
	root=$(in_tree rev-list --max-parents=0 HEAD)
	in_tree checkout -q -B upstream "$root"
	touch "$tree/upstream-$RANDOM"
	in_tree add 'upstream-*' && in_tree commit -qm 'Update to the next stable release'
	in_tree checkout -q -
	in_tree rebase -q upstream
}

# take_step NAME: sets $expected to the state that the features must then have.
take_step() {
	case $1 in
	apply) zenpmu apply KERNEL="$tree" && expected=applied ;;
	revert) zenpmu revert KERNEL="$tree" && expected=missing ;;
	merge-apply) on_merged_branch take_step apply ;;
	merge-revert) on_merged_branch take_step revert ;;
	commit) vendor_commit ;;
	shallow) shallow_clone ;;
	squash) squash_history ;;
	rebase) rebase_on_vendor_commit ;;
	autocrlf) in_tree config core.autocrlf true ;;
	esac
}

# random_git_life SEED STEPS: status says of the tree what it says of its bare files, and those are
# either the stock ones or what a first apply gives.
random_git_life() {
	local steps=(apply revert merge-apply merge-apply merge-revert commit shallow squash rebase autocrlf) plan=() step
	local expected=missing dir=$BATS_TEST_TMPDIR
	bare_copy "$dir/missing"
	bare_copy "$dir/applied"
	zenpmu apply KERNEL="$dir/applied"
	for step in missing applied; do answers "$dir/$step" >"$dir/$step.json"; done
	RANDOM=$1
	while ((${#plan[@]} < $2)); do plan+=("${steps[RANDOM % ${#steps[@]}]}"); done
	for step in merge-apply "${plan[@]}" revert; do
		echo "seed $1: $step"
		take_step "$step" >/dev/null
		answers "$tree" | diff "$dir/$expected.json" -
		bare_copy "$dir/now"
		diff -r -x Kbuild -x 'upstream-*' -x .zenpmu "$dir/$expected" "$dir/now"
		[[ -z $(in_tree status --porcelain) ]]
	done
}
