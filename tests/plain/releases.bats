#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Keeping the earlier states of the series, in a copy of the project with a history of its own.

load ../lib/common
load ../lib/trees

FILE=$AMD/zen/event-map.c

setup() {
	use_project_copy
	cd "$PROJECT" || return
	sed -i '/^core\//!d' patches/series
	rm patches/releases/*
	put_under_git .
}

# Prints the checksum of $FILE in each kept state, from the oldest on.
kept_sums() {
	bash -c '. scripts/lib/common.sh && . scripts/lib/series/series.sh && load_series && tac "$ALL_PARTS"' |
		awk -v file="$FILE" '$1 != "current" && $4 == file { print $6 }'
}

@test "lint's check fails until every commit's series is kept or is the present one" {
	scripts/release --check
	echo '/* one */' >>"$FILE"
	run ! scripts/release --check
	says "the series of commit $(git rev-parse --short HEAD)"
	zenpmu release
	git add -A && git commit -qm one
	scripts/release --check
	sed -i '0,/^+static/s//+extern/' patches/releases/*
	run ! scripts/release --check
}

@test "seeded random edits come back byte for byte, also with lines that look like a diff's" {
	RANDOM=1
	texts=('' '+' '-' '@@ -1 +1 @@' 'State: 1' 'Text: index' '--- a/x' 'a\\nb & c' $'\t ')
	for ((round = 0; round < 12; round++)); do
		sha256sum <"$FILE" | cut -d' ' -f1 >>"$BATS_TEST_TMPDIR/expect"
		for ((i = 0; i < 4; i++)); do
			line=$((1 + RANDOM % $(wc -l <"$FILE")))
			echo "${texts[RANDOM % ${#texts[@]}]}" >"$BATS_TEST_TMPDIR/text"
			case $((RANDOM % 4)) in
			0) sed -i "$line,+$((RANDOM % 3))d" "$FILE" ;;
			1) sed -i "1d; \$r $BATS_TEST_TMPDIR/text" "$FILE" ;;
			*) sed -i "${line}r $BATS_TEST_TMPDIR/text" "$FILE" ;;
			esac
		done
		git commit -qam "round $round"
	done
	zenpmu release REF=HEAD^
	kept_sums | diff "$BATS_TEST_TMPDIR/expect" -
}
