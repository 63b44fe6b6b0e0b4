#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The reader of zenpmu ibs under ASan and UBSan, on made-up recordings with seeded damage.

load ../lib/common
load ../lib/ibs-names

# Not PIE, for the reason that ibs-fuzz.bats gives.
compile() {
	gcc -g -D_GNU_SOURCE -Wall -Wextra -Werror -no-pie -fsanitize=address,undefined -fno-sanitize-recover=all \
		-I. -idirafter /usr/include/libiberty -I"$PROJECT"/{tools/perf/util,arch/x86/events/amd/zen} "$@"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cp -r "$PROJECT"/tools/zenpmu/{base,ibs,perfdata,symbols,workloads} .
	compile -c ./*/*.c "$PROJECT"/{tools/perf/util/amd-ibs/fields.c,tests/ibs/fuzz-reader.c}
	build_programs
	case_of_every_record >named.case
	"$PERFDATA" named.case -o seed-named
	"$PERFDATA" named.case --pipe -o seed-named-pipe
	cp "$PROGRAMS/inlining" program-inlining
	cp "$PROGRAMS/go-table" program-go
	{
		echo "$MACHINE" && echo 'map 0x400000 0x10000 0 /proc/self/cwd/mutant.data'
		for ((address = 0x401000; address < 0x401200; address += 7)); do op $address; done
	} >program.case
	"$PERFDATA" program.case -o recording-of-program
	for form in --samples=24 --pipe --compress=81 '--pipe --compress=83'; do
		# shellcheck disable=SC2086 # one or two options
		"$PERFDATA" "$PROJECT/tests/ibs/vectors/zen6.case" $form -o "seed$form"
	done
}

# A refusal leaves its memory to the exit that the fuzzer prevents.
fuzz() {
	compile -Wl,--wrap=err,--wrap=errx -o fuzz ./*.o -lzstd -lz -ldw -lelf -liberty -lm &&
		ASAN_OPTIONS=detect_leaks=0 ./fuzz "${FUZZ_SEED:-1}" "${FUZZ_ROUNDS:-1500}" "$BATS_FILE_TMPDIR"/seed* >out 2> >(grep -av "^fuzz: " >&2)
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$BATS_FILE_TMPDIR"/{*.[ho],base,perfdata} .
}

@test "damaged recordings are read or refused, and never misread memory" {
	run -0 fuzz
	read -r _ taken _ refused < <(tail -n 1 out)
	in_range "$taken" 200 1000000
	in_range "$refused" 200 1000000
	for cause in truncated zstd: 'shorter than its fields' 'feature of its header'; do grep -qa "$cause" out; done
}

@test "damaged programs, debug information and Go tables give names or none, and never misread memory" {
	compile -Wl,--wrap=err,--wrap=errx -o fuzz ./*.o -lzstd -lz -ldw -lelf -liberty -lm
	ASAN_OPTIONS=detect_leaks=0 run -0 ./fuzz "${FUZZ_SEED:-1}" "${FUZZ_ROUNDS:-1500}" --of "$BATS_FILE_TMPDIR/recording-of-program" "$BATS_FILE_TMPDIR"/program-*
	for name in ',inner (.*) in ' ',main.work,' ',mutant.data\+0x'; do says "$name"; done
}

@test "the run notices a reader that trusts a length" {
	sed -i 's/ || bytes > cursor->left//' perfdata/cursor.h
	compile -c perfdata/{recording,batch}.c
	run ! fuzz
	says 'AddressSanitizer|runtime error'
}
