# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Loaded by every test file.

bats_require_minimum_version 1.5.0

PROJECT=$(realpath "$BATS_TEST_DIRNAME/../..")
export BUILD=$BATS_FILE_TMPDIR/build
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
export GIT_AUTHOR_NAME=Tester GIT_AUTHOR_EMAIL=tester@example.invalid
export GIT_COMMITTER_NAME=Tester GIT_COMMITTER_EMAIL=tester@example.invalid

# zenpmu TARGET [VARIABLE=VALUE...], as a user runs it.
zenpmu() {
	make -s -C "$PROJECT" "$@"
}

# gets FEATURE: 'make status' says that the kernel under test gets our patch.
gets() {
	grep -qE "^$1 +(missing|applied|outdated) " "$TEST_STATUS"
}

# has_feature NAME: from our patch, or of its own.
has_feature() {
	gets "$1" || grep -qE "^$1 +already there " "$TEST_STATUS"
}

# needs_feature NAME: a tree's own code would pass the test too, and say nothing about our patch.
needs_feature() {
	gets "$1" || skip "Linux $TEST_VERSION does not get $1"
}

# copy_installed_scripts DIR: no more than zenpmu-tools holds.
copy_installed_scripts() {
	"$PROJECT/scripts/package/tools-steps" scripts | env -C "$PROJECT" xargs cp -r --parents -t "$1"
}

# says REGEX: a line of the last `run` matches.
says() {
	grep -qE -- "$1" <<<"${output:-}" || {
		echo "no line matches: $1"
		return 1
	}
}

never_says() {
	! grep -E -- "$1" <<<"${output:-}"
}

# in_range VALUE LOWEST HIGHEST
in_range() {
	[[ $1 =~ ^[0-9]+$ ]] && (($1 >= $2 && $1 <= $3)) && return
	echo "got '$1', expected $2 to $3"
	return 1
}

# stand_in NAME: puts the script on standard input first on PATH.
stand_in() {
	mkdir -p "$BATS_TEST_TMPDIR/bin"
	{ echo '#!/bin/bash' && cat; } >"$BATS_TEST_TMPDIR/bin/$1"
	chmod +x "$BATS_TEST_TMPDIR/bin/$1"
	PATH=$BATS_TEST_TMPDIR/bin:$PATH
}
