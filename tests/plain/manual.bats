#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The manual's tables of features and of mainline changes keep up with the series and the tests.

load ../lib/common

setup() {
	cd "$PROJECT" || return
}

# series_column NUMBER
series_column() {
	awk -v column="$1" '!/^#/ && NF && $column != "-" { print $column }' patches/series | sort
}

# The rows of the table of changes, with tabs between the cells and no backquotes.
changes() {
	sed -n '/^| Mainline change |/,/^$/p' docs/reference/differences.md | sed -E '1,2d; /^$/d; s/^\| | \|$|`//g; s/ \| /\t/g'
}

@test "the support table has every feature, and no other" {
	diff <(series_column 2) <(sed -n '/^| Feature | Gives |/,/^$/p' docs/reference/support.md |
		cut -d'|' -f2 | grep '`' | grep -oE '[a-z0-9-]+' | sort)
}

@test "the table of changes has every patch, and no other" {
	diff <(series_column 1) <(changes | cut -f2 | sort -u)
}

@test "a patch's rows have as many changes as its header, and the same commit ids" {
	for name in $(series_column 1); do
		echo "$name"
		listed=$(changes | awk -F'\t' -v name="$name" '$2 == name { gsub("<br>", "\n", $1); print $1 }')
		(($(wc -l <<<"$listed") == $(grep -c '^Mainline: ' "patches/$name.patch")))
		diff <(sed -n 's,^Link: .*/,,p' "patches/$name.patch" | sort) <(grep -oE '\b[0-9a-f]{12,}\b' <<<"$listed" | sort)
	done
}

@test "every test file that the table names exists, and has the cases that it quotes" {
	mapfile -t mentions < <(changes | cut -f3 | grep -oE 'tests/[^ ;,]+|"[^"]+"')
	((${#mentions[@]}))
	for mention in "${mentions[@]}"; do
		echo "$mention"
		if [[ $mention == tests/* ]]; then
			cases=$(grep '^@test ' "$mention")
		else
			[[ $cases == *"${mention//\"/}"* ]]
		fi
	done
}
