#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The IBS decoder without perf, under ASan and UBSan, on made-up records.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$PROJECT"/tools/perf/util/amd-ibs/{dump,fields}.[ch] "$PROJECT/arch/x86/events/amd/zen/models.h" .
}

# The older sanitizers cannot start under the address randomisation of newer kernels, if PIE.
fuzz() {
	gcc -g -Wall -Wextra -Werror -no-pie -fsanitize=address,undefined -fno-sanitize-recover=all \
		-I. -o fuzz "$PROJECT/tests/ibs/fuzz.c" dump.c fields.c &&
		./fuzz 1 30000 >dump
}

@test "random and truncated records decode cleanly, and reach every name in the table" {
	run -0 fuzz
	[[ -z $output ]]
	mapfile -t names < <(grep -oP '"\K\w+(?=", \.(bits|needs|unless|fields))|\.label = "\K\w+' fields.c)
	in_range ${#names[@]} 70 200
	for name in "${names[@]}" 'short raw record'; do grep -qw "$name" dump; done
	run ! grep -m1 -F '(null)' dump
}

@test "the run notices a decoder that reads one byte too many" {
	sed -i 's/register_offset(i + 1) <= size/& + 1/' fields.c
	run ! fuzz
	says 'heap-buffer-overflow'
}
