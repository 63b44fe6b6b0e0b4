#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The series in a vendor's git history, on the real files of the kernel under test.
# bats file_tags=one-release

load ../lib/common
load ../lib/trees
load ../lib/git-life

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	real_tree "$tree"
	put_under_git "$tree"
	stock=$(snapshot "$tree" | grep -v Kbuild)
}

is_stock() {
	diff <(echo "$stock") <(snapshot "$tree" | grep -v Kbuild)
}

is_up_to_date() {
	zenpmu status KERNEL="$tree" FORMAT=json "$@" | jq -e .up_to_date
}

@test "a merged series gets a later release's fix to a table, and reverts" {
	on_merged_branch zenpmu apply KERNEL="$tree"
	next_release
	sed -i '0,/"BriefDescription": "/s//&Corrected. /' "$PROJECT/$OUR_TABLE"
	zenpmu apply KERNEL="$tree"
	cmp "$PROJECT/$OUR_TABLE" "$tree/$OUR_TABLE"
	zenpmu revert KERNEL="$tree"
	is_stock
}

@test "a shallow clone of an applied branch, and REF= of it, are up to date, and the clone reverts" {
	zenpmu apply KERNEL="$tree"
	ZENPMU_CACHE=$BATS_TEST_TMPDIR/cache is_up_to_date REF=HEAD
	shallow_clone
	is_up_to_date
	zenpmu revert KERNEL="$tree"
	is_stock
}

@test "after git revert of the series, it is missing and applies again" {
	base=$(in_tree rev-parse HEAD)
	zenpmu apply KERNEL="$tree"
	applied=$(in_tree rev-parse 'HEAD^{tree}')
	in_tree revert --no-edit "$base.."
	is_stock
	run -0 zenpmu status KERNEL="$tree"
	never_says ' (applied|outdated) '
	zenpmu apply KERNEL="$tree"
	[[ $(in_tree rev-parse 'HEAD^{tree}') == "$applied" ]]
}

@test "an update of two lines is one commit of two lines, on top of the vendor's" {
	zenpmu apply KERNEL="$tree"
	vendor_commit
	before=$(in_tree rev-parse HEAD)
	next_release
	printf '/* %s */\n' one two >>"$PROJECT/$OUR_FILE"
	zenpmu apply KERNEL="$tree"
	[[ $(in_tree rev-parse HEAD^) == "$before" && $(in_tree diff --numstat HEAD^) == $'2\t0\t'$OUR_FILE ]]
}

@test "a vendor's hotfix is merged with an update, or refused with the lines" {
	zenpmu apply KERNEL="$tree"
	sed -i '1a /* hotfix */' "$tree/$OUR_FILE"
	in_tree commit -qam hotfix
	next_release
	cp "$PROJECT/$OUR_FILE" "$BATS_TEST_TMPDIR/released"
	sed -i '1a /* our fix */' "$PROJECT/$OUR_FILE"
	before=$(git_snapshot "$tree")
	run ! zenpmu apply KERNEL="$tree"
	says "$OUR_FILE was edited in lines that this release changes too"
	says '[0-9]: /\* hotfix \*/'
	[[ $(git_snapshot "$tree") == "$before" ]]

	cat "$BATS_TEST_TMPDIR/released" - <<<'/* our fix */' >"$PROJECT/$OUR_FILE"
	run -0 zenpmu apply KERNEL="$tree"
	says "^  $OUR_FILE"
	sed '1a /* hotfix */' "$PROJECT/$OUR_FILE" | cmp - "$tree/$OUR_FILE"
	is_up_to_date
}

@test "a hotfix that takes most of an update early does not hide the rest" {
	zenpmu apply KERNEL="$tree"
	next_release
	echo '/* elsewhere */' >>"$PROJECT/$AMD/zen/compat.h"
	sed -i '1a /* the larger part of the next release */' "$tree/$OUR_FILE" "$PROJECT/$OUR_FILE"
	in_tree commit -qam hotfix
	echo '/* rest */' >>"$PROJECT/$OUR_FILE"
	zenpmu apply KERNEL="$tree"
	cmp "$PROJECT/$OUR_FILE" "$tree/$OUR_FILE"
}

@test "an edit among our rows of the map file is a conflict, not a feature of the tree's own" {
	zenpmu apply KERNEL="$tree"
	sed -i '/^AuthenticAMD.*amdzen6/a HygonGenuine-24-.*,v1,amdzen1,core' "$tree/${OUR_TABLE%/*/*}/mapfile.csv"
	in_tree commit -qam Hygon
	for command in status revert; do
		run ! zenpmu $command KERNEL="$tree"
		says 'mapfile.csv was edited after'
	done
}

@test "a file of the vendor's that ours replaced comes back whole, from a shallow CRLF clone, or not at all" {
	manual=tools/perf/Documentation/perf-amd-ibs.txt
	echo 'An older page.' >"$tree/$manual"
	in_tree add -f $manual && in_tree commit -qm page
	zenpmu apply KERNEL="$tree"
	git clone -q --depth 1 -c core.autocrlf=true "file://$tree" "$tree-crlf"
	zenpmu revert KERNEL="$tree-crlf"
	[[ $(git -C "$tree-crlf" show HEAD:$manual) == 'An older page.' ]]
	echo 'fetchlat and strmst, and nothing else of ours' >"$tree/$manual"
	in_tree commit -qam shorter
	run ! zenpmu revert KERNEL="$tree"
	says "$manual was edited"
}

@test "an amendment that only reorders lines is kept" {
	zenpmu apply KERNEL="$tree"
	sed -i '0,/^#include/{/^#include/{N;s/\(.*\)\n\(.*\)/\2\n\1/}}' "$tree/$OUR_FILE"
	in_tree commit -qa --amend --no-edit
	before=$(git_snapshot "$tree")
	run -0 zenpmu apply KERNEL="$tree"
	says "^  $OUR_FILE"
	run ! zenpmu revert KERNEL="$tree"
	says "$OUR_FILE was edited"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "core.autocrlf=true changes neither the commits nor what revert leaves" {
	cp -a "$tree" "$tree-plain"
	zenpmu apply KERNEL="$tree-plain"
	export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig
	git config --global core.autocrlf true
	zenpmu apply KERNEL="$tree"
	[[ $(in_tree rev-parse 'HEAD^{tree}') == "$(git -C "$tree-plain" rev-parse 'HEAD^{tree}')" ]]
	git clone -q "$tree" "$tree-crlf"
	grep -q $'\r$' "$tree-crlf/$OUR_FILE"
	is_up_to_date KERNEL="$tree-crlf"
	zenpmu revert KERNEL="$tree"
	is_stock
}

@test "after kill -9 just after HEAD moved, and a commit, the series stays" {
	stand_in setsid <<-EOF
		$(command -v setsid) "\$@" || exit
		[[ \$* != *update-ref* ]] || kill -KILL \$PPID
	EOF
	KERNEL=$tree TMPDIR=$BATS_TEST_TMPDIR run -137 "$PROJECT/scripts/apply"
	vendor_commit
	is_up_to_date
	[[ -z $(in_tree status --porcelain --ignored) ]]
}

@test "FEATURES= picks features with what they need, and a later apply adds more" {
	base=$(in_tree rev-parse HEAD)
	run ! zenpmu apply KERNEL="$tree" FEATURES='uncore uncor'
	says "no feature 'uncor'"
	zenpmu export KERNEL="$tree" FEATURES=uncore
	run -0 zenpmu apply KERNEL="$tree" FEATURES=uncore
	says '^zen5-tables +left out'
	[[ -e $tree/$AMD/zen/Kconfig && -e $tree/$OUR_FILE && -z $(in_tree diff "$base" -- tools) ]]
	[[ $(commit_count) == $(($(wc -l <"$BUILD/series/series") + 1)) ]]
	is_up_to_date FEATURES=uncore
	run ! is_up_to_date
	zenpmu apply KERNEL="$tree" FEATURES=zen5-tables
	[[ -e $tree/$OUR_FILE ]]
	cmp "$PROJECT/$OUR_TABLE" "$tree/$OUR_TABLE"
}

@test "in a seeded random sequence of git operations, the answer depends on content alone" {
	random_git_life 1 8
}

@test "with core.fileMode off, apply leaves nothing uncommitted, and revert works" {
	in_tree config core.fileMode false
	zenpmu apply KERNEL="$tree"
	[[ -z $(in_tree status --porcelain) ]]
	zenpmu revert KERNEL="$tree"
	is_stock
	[[ -z $(in_tree status --porcelain) ]]
}

@test "FEATURES=uncore has the memory clocks, unless they are left out" {
	run -0 zenpmu status KERNEL="$tree" FEATURES=uncore
	says '^umc-clock +missing'
	run -0 zenpmu status KERNEL="$tree" FEATURES=-uncore
	says '^umc-clock +left out'
	says '^ibs-decode +missing'
	zenpmu apply KERNEL="$tree" FEATURES='uncore -umc-clock'
	[[ -e $tree/$OUR_FILE && ! -e $tree/$AMD/zen/uncore/umc-clock.c ]]
}
