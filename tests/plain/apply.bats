#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# status, apply and revert, on fixture trees.

load ../lib/common
load ../lib/trees

setup() {
	tree="$BATS_TEST_TMPDIR/my linux"
	fixture_tree "$tree"
}

@test "a plain tree goes from missing to applied and back to the same bytes" {
	before=$(snapshot "$tree")
	run -0 zenpmu status KERNEL="$tree"
	says '^event-map +missing'
	[[ $(snapshot "$tree") == "$before" ]]
	zenpmu apply KERNEL="$tree"
	cmp "$PROJECT/$AMD/zen/event-map.c" "$tree/$AMD/zen/event-map.c"
	cmp "$PROJECT/Kconfig.backport" "$tree/$AMD/zen/Kconfig"
	run -0 zenpmu status KERNEL="$tree"
	says '^event-map +applied'
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree") == "$before" ]]
}

@test "a file named HEAD is not taken for the revision" {
	echo text >"$tree/HEAD"
	put_under_git "$tree"
	before=$(git_snapshot "$tree")
	zenpmu apply KERNEL="$tree"
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a git tree gets one commit per patch, and revert gives back its HEAD" {
	put_under_git "$tree"
	before=$(git_snapshot "$tree")
	zenpmu export KERNEL="$tree"
	zenpmu apply KERNEL="$tree"
	[[ $(git -C "$tree" log --reverse --format=%s | sed 1d) == "$(sed -n 's/^Subject: \[[^]]*\] //p' "$BUILD"/series/*.patch)" ]]
	[[ -z $(git -C "$tree" status --porcelain --ignored) ]]
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a second apply, and a revert with nothing applied, change nothing" {
	run -0 zenpmu revert KERNEL="$tree"
	says 'nothing to revert'
	put_under_git "$tree"
	zenpmu apply KERNEL="$tree"
	before=$(git_snapshot "$tree")
	run -0 zenpmu apply KERNEL="$tree"
	says 'nothing to change'
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a feature that the vendor has added is reported and skipped" {
	printf '\t[PERF_COUNT_HW_REF_CPU_CYCLES] = 0x100000120,\n' >>"$tree/$AMD/core.c"
	run -0 zenpmu apply KERNEL="$tree"
	says '^event-map +already there'
	[[ ! -e $tree/$AMD/zen/event-map.c ]]
}

@test "a conflict names patch, file and remedy, and applies no earlier patch" {
	sed -i 's/num_possible_cpus/vendor_cpus/' "$tree/$AMD/core.c"
	before=$(snapshot "$tree")
	run ! zenpmu apply KERNEL="$tree"
	says "patches/core/event-map.patch: does not fit $AMD/core.c"
	says 'adapt its hook'
	[[ $(snapshot "$tree") == "$before" ]]
	run ! zenpmu status KERNEL="$tree"
	says '^event-map +conflicting'
}

@test "context that differs only in white space is a conflict, whatever git's settings" {
	sed -i 's/^\tif (num_possible_cpus/  if (num_possible_cpus/' "$tree/$AMD/core.c"
	printf '[apply]\nignoreWhitespace = change\n' >"$BATS_TEST_TMPDIR/gitconfig"
	GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig run ! zenpmu apply KERNEL="$tree"
	says 'does not fit'
}

@test "a stranger's file under one of our names is not overwritten" {
	mkdir "$tree/$AMD/zen"
	echo theirs >"$tree/$AMD/zen/event-map.c"
	run ! zenpmu apply KERNEL="$tree"
	says "does not fit $AMD/zen/event-map.c"
	[[ $(<"$tree/$AMD/zen/event-map.c") == theirs ]]
}

@test "revert refuses to destroy an edit to one of our files" {
	zenpmu apply KERNEL="$tree"
	echo '/* mine */' >>"$tree/$AMD/zen/event-map.c"
	before=$(snapshot "$tree")
	run ! zenpmu revert KERNEL="$tree"
	says "$AMD/zen/event-map.c was edited after"
	[[ $(snapshot "$tree") == "$before" ]]
}

@test "revert keeps what was amended into a commit of ours" {
	put_under_git "$tree"
	zenpmu apply KERNEL="$tree"
	echo mine >>"$tree/Kbuild"
	git -C "$tree" commit -qa --amend --no-edit
	zenpmu revert KERNEL="$tree"
	grep -q mine "$tree/Kbuild"
	[[ ! -e $tree/$AMD/zen && -z $(git -C "$tree" status --porcelain) ]]
}

@test "revert keeps later commits, also in a hooked file, and apply works after it" {
	put_under_git "$tree"
	cp "$tree/$AMD/core.c" "$BATS_TEST_TMPDIR/expect"
	zenpmu apply KERNEL="$tree"
	sed -i '1i /* later */' "$tree/$AMD/core.c" "$BATS_TEST_TMPDIR/expect"
	git -C "$tree" commit -qam later
	later=$(git -C "$tree" rev-parse HEAD)
	zenpmu revert KERNEL="$tree"
	cmp "$BATS_TEST_TMPDIR/expect" "$tree/$AMD/core.c"
	git -C "$tree" merge-base --is-ancestor "$later" HEAD
	[[ ! -e $tree/$AMD/zen && -z $(git -C "$tree" status --porcelain) ]]
	zenpmu apply KERNEL="$tree"
	run -0 zenpmu status KERNEL="$tree"
	says '^event-map +applied'
}

@test "commits that a remote has are reverted, not dropped" {
	put_under_git "$tree"
	zenpmu apply KERNEL="$tree"
	git clone -q "$tree" "$BATS_TEST_TMPDIR/clone"
	zenpmu revert KERNEL="$BATS_TEST_TMPDIR/clone"
	git -C "$BATS_TEST_TMPDIR/clone" merge-base --is-ancestor origin/HEAD HEAD
	[[ ! -e $BATS_TEST_TMPDIR/clone/$AMD/zen ]]
}

newer_series_replaces_older() {
	local before
	before=$(git_snapshot "$tree")
	zenpmu apply KERNEL="$tree"
	zenpmu release
	echo 9.9.9 >"$PROJECT/VERSION"
	echo '/* newer */' >>"$PROJECT/$AMD/zen/event-map.c"
	sed -i '/^Adds: .*event-map.h/d' "$PROJECT/patches/core/event-map.patch"
	run -0 zenpmu status KERNEL="$tree"
	says '^event-map +outdated'
	zenpmu apply KERNEL="$tree"
	grep -q newer "$tree/$AMD/zen/event-map.c"
	[[ ! -e $tree/$AMD/zen/event-map.h ]]
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a newer series replaces an older one in a plain tree" {
	newer_series_replaces_older
}

@test "a newer series replaces an older one in a git tree" {
	put_under_git "$tree"
	newer_series_replaces_older
}

@test "a record in a later format is refused, not guessed at" {
	zenpmu apply KERNEL="$tree"
	sed -i 's/ format=1 / format=2 /' "$tree"/.zenpmu/applied/*
	run ! zenpmu revert KERNEL="$tree"
	says "format '2'"
}

@test "uncommitted edits are refused in the files touched, and kept elsewhere" {
	put_under_git "$tree"
	sed -i '1i /* mine */' "$tree/$AMD/core.c"
	echo staged >>"$tree/Kbuild"
	git -C "$tree" add Kbuild
	before=$(git_snapshot "$tree")
	run ! zenpmu apply KERNEL="$tree"
	says "$AMD/core.c has uncommitted edits"
	[[ $(git_snapshot "$tree") == "$before" ]]
	git -C "$tree" checkout -q "$AMD/core.c"
	zenpmu apply KERNEL="$tree"
	[[ $(git -C "$tree" status --porcelain) == 'M  Kbuild' ]]
}

@test "a plain tree inside another repository makes no commit there" {
	put_under_git "$BATS_TEST_TMPDIR"
	zenpmu apply KERNEL="$tree"
	[[ -f $tree/$AMD/zen/event-map.c && $(git -C "$tree" rev-list --count HEAD) == 1 ]]
}

@test "a committer without a git identity can apply" {
	put_under_git "$tree"
	unset GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL EMAIL
	git -C "$tree" config user.useConfigOnly true
	zenpmu apply KERNEL="$tree"
	[[ $(git -C "$tree" log -1 --format=%cn) == zenpmu ]]
}

@test "the user is the author, and signs off with SIGNOFF=1" {
	put_under_git "$tree"
	zenpmu apply KERNEL="$tree" SIGNOFF=1
	[[ $(git -C "$tree" log -2 --format='%an %(trailers:key=Signed-off-by)' | sort -u | grep .) == 'Tester Signed-off-by: Tester <tester@example.invalid>' ]]
}

@test "a probe that fails to run is an error, not a no" {
	before=$(snapshot "$tree")
	stand_in grep <<<"[[ \$* != *REF_CPU_CYCLES* ]] || exit 2; exec $(command -v grep) \"\$@\""
	run ! zenpmu apply KERNEL="$tree"
	says 'the probe \w+ failed to run'
	[[ $(snapshot "$tree") == "$before" ]]
}

@test "status gives JSON, in which a path stays text, also for a conflict" {
	odd=$tree\"\\
	mv "$tree" "$odd"
	zenpmu status KERNEL="$odd" FORMAT=json |
		jq -e --arg tree "$odd" '.format == 1 and .tree == $tree and .features["event-map"] == "missing" and (.up_to_date | not)'
	sed -i 's/num_possible_cpus/vendor_cpus/' "$odd/$AMD/core.c"
	run ! --separate-stderr zenpmu status KERNEL="$odd" FORMAT=json
	jq -e '.features["event-map"] == "conflicting" and (.conflicts[0] | contains("does not fit"))' <<<"$output"
}

@test "no version is refused, and a base that was never booted is called so" {
	run -0 zenpmu status KERNEL="$tree"
	never_says booted
	sed -i 's/^VERSION = 6/VERSION = 9/' "$tree/Makefile"
	zenpmu status KERNEL="$tree" FORMAT=json | jq -e '.booted == false'
	run -0 zenpmu apply KERNEL="$tree"
	says 'Linux 9.6 has never been booted'
	[[ -d $tree/$AMD/zen ]]
	printf 'RHEL_MAJOR = 12\nRHEL_MINOR = 1\n' >"$tree/Makefile.rhelver"
	run -0 zenpmu status KERNEL="$tree"
	says 'Enterprise Linux 12.1 has never been booted'
}

@test "what is not a kernel tree is refused with the cause" {
	run ! zenpmu apply KERNEL="$tree/arch"
	says 'not a Linux source tree'
	sed -i 's/$/\r/' "$tree/Makefile"
	run ! zenpmu apply KERNEL="$tree"
	says CRLF
}

@test "a second run on the same tree is refused" {
	run ! flock "$tree" make -s -C "$PROJECT" apply KERNEL="$tree"
	says 'another zenpmu run'
	[[ ! -e $tree/$AMD/zen ]]
}

@test "make and the shell leave a path with their special characters alone" {
	# shellcheck disable=SC2016
	odd=$BATS_TEST_TMPDIR/'$(shell false) `x` '\''"#;*'
	mv "$tree" "$odd"
	zenpmu apply KERNEL="$odd"
	[[ -f $odd/$AMD/zen/event-map.c ]]
}

@test "status says when bypassed code is not the code that was reviewed" {
	printf '\t[PERF_COUNT_HW_CPU_CYCLES] = 0x0077,\n' >>"$tree/$AMD/core.c"
	run -0 zenpmu status KERNEL="$tree"
	says '^Not reviewed: event-map'
}

@test "FEATURES= leaves out what has a minus, and takes it out of a tree that has it" {
	before=$(snapshot "$tree")
	run -0 zenpmu apply KERNEL="$tree" FEATURES=-event-map
	says '^event-map +left out'
	zenpmu apply KERNEL="$tree"
	zenpmu apply KERNEL="$tree" FEATURES=-event-map
	[[ $(snapshot "$tree") == "$before" ]]
	run ! zenpmu apply KERNEL="$tree" FEATURES=-event-mop
	says "no feature 'event-mop'"
}

@test "an edit of a file from a commit between two releases is merged on that commit's version" {
	zenpmu release
	sed -i '1a /* between */' "$PROJECT/$AMD/zen/event-map.c"
	zenpmu apply KERNEL="$tree"
	zenpmu release
	echo '/* hotfix */' >>"$tree/$AMD/zen/event-map.c"
	sed -i 's/between/later/' "$PROJECT/$AMD/zen/event-map.c"
	zenpmu apply KERNEL="$tree"
	cat "$PROJECT/$AMD/zen/event-map.c" - <<<'/* hotfix */' | diff - "$tree/$AMD/zen/event-map.c"
}

@test "a hook that has lost a hunk since is taken out whole" {
	zenpmu apply KERNEL="$tree"
	zenpmu release
	sed -i '/^@@ -1472/,$d' "$PROJECT/patches/core/event-map.patch"
	zenpmu apply KERNEL="$tree"
	run ! grep zen_event_map_init "$tree/$AMD/core.c"
}
