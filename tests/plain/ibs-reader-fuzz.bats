#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The reader of zenpmu ibs under ASan and UBSan, on made-up recordings with seeded damage.

load ../lib/common

# Not PIE, for the reason that ibs-fuzz.bats gives.
compile() {
	gcc -g -D_GNU_SOURCE -Wall -Wextra -Werror -no-pie -fsanitize=address,undefined -fno-sanitize-recover=all \
		-I"$PROJECT"/{tools/perf/util,tools/zenpmu,arch/x86/events/amd/zen} "$@"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cp "$PROJECT"/tools/zenpmu/ibs/* .
	compile -c ./*.c "$PROJECT"/{tools/{perf/util/amd-ibs/fields,zenpmu/util}.c,tests/ibs/fuzz-reader.c}
	for form in --samples=24 --pipe --compress=81 '--pipe --compress=83'; do
		# shellcheck disable=SC2086 # one or two options
		"$PROJECT/tests/ibs/ibs-perfdata" "$PROJECT/tests/ibs/vectors/zen6.case" $form -o "seed$form"
	done
}

# A refusal leaves its memory to the exit that the fuzzer prevents.
fuzz() {
	compile -Wl,--wrap=err,--wrap=errx -o fuzz ./*.o -lzstd -ljson-c &&
		ASAN_OPTIONS=detect_leaks=0 ./fuzz "${FUZZ_SEED:-1}" "${FUZZ_ROUNDS:-1500}" "$BATS_FILE_TMPDIR"/seed* >out
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/*.[cho] .
}

@test "damaged recordings are read or refused, and never misread memory" {
	run -0 fuzz
	read -r _ taken _ refused < <(tail -n 1 out)
	in_range "$taken" 200 1000000
	in_range "$refused" 200 1000000
	for cause in truncated zstd: 'shorter than its fields' 'feature of its header'; do grep -qa "$cause" out; done
}

@test "the run notices a reader that trusts a length" {
	sed -i 's/ || bytes > cursor->left//' cursor.h
	compile -c recording.c batch.c
	run ! fuzz
	says 'AddressSanitizer|runtime error'
}
