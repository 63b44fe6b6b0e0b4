#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# No file of zenpmu calls one that calls it, however far round.

load ../lib/common

# calls OBJECT...: "CALLER CALLEE" for each symbol that one takes from another.
calls() {
	nm -Ag "$@" | awk '{ file = substr($1, 1, index($1, ":") - 1) } $2 == "U" { wanted[file, $3]; next } { home[$3] = file }
		END { for (pair in wanted) { split(pair, part, SUBSEP); if (part[2] in home) print part[1], home[part[2]] } }'
}

@test "the calls between the files of zenpmu ibs form no circle, and a recording's reader knows no names" {
	make -s -C "$PROJECT/tools" O="$BATS_TEST_TMPDIR" CFLAGS=-O0 "$BATS_TEST_TMPDIR/bin/zenpmu"
	cd "$BATS_TEST_TMPDIR/zenpmu"
	calls {base,perfdata,symbols,ibs,workloads}/*.o >pairs
	in_range "$(wc -l <pairs)" 100 10000
	tsort pairs >/dev/null
	run -1 grep -E '^(perfdata/\S+ (symbols|ibs)|symbols/\S+ ibs|base/\S+ [^b])' pairs
}
