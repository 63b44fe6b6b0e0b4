#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Our perf and Debian's mainline one get the same commands in one guest. tests/answers/ has the parts.

load ../lib/common
load ../lib/guest
load ../lib/trees
load ../lib/tables

ANSWERS=$PROJECT/tests/answers

setup_file() {
	gets ibs || return 0
	tar -cf "$BATS_FILE_TMPDIR/mainline.tar" -C "$("$PROJECT/tests/lib/fetch-mainline-perf")" .
	real_tree "$BATS_FILE_TMPDIR/linux"
	zenpmu apply KERNEL="$BATS_FILE_TMPDIR/linux"
}

setup() {
	needs_feature ibs
	cd "$BATS_TEST_TMPDIR" || return
}

# compare CPU: the commands in the file "cases".
compare() {
	FILES=$PWD/cases:$BATS_FILE_TMPDIR/mainline.tar boot "$1" 'steady_rate unpack_mainline answers' \
		CPU="$1" SOCKETS=2 CCXS=2 UMC_MASK=0x7 NODE_MIB=1024 TIMEOUT=3000
	run "$ANSWERS/compare" "$ANSWERS/differences" <"$BATS_FILE_TMPDIR/$1.out"
	echo "# $1: ${lines[-1]}" >&3
	says "^$(wc -l <cases) commands"
}

same_answers() {
	"$ANSWERS/cases" "$BATS_FILE_TMPDIR/linux/$TABLES/amd$1" >cases
	compare "$1"
	((status == 0))
	in_range "$(sed -n 's/.* \([0-9]*\) work in both.*/\1/p' <<<"$output")" $(($(wc -l <cases) * 4 / 5)) 1000
}

@test "on Zen 4, every metric and command gives mainline's answer" { same_answers zen4; }
@test "on Zen 5, every metric and command gives mainline's answer" { same_answers zen5; }
@test "on Zen 6, every metric and command gives mainline's answer" { same_answers zen6; }

@test "without the patches for these answers, the comparison fails" {
	use_project_copy
	sed -Ei '\,^perf/(ibs-attr|ibs-test-swfilt|stat-merge|list-umc|pmu-glob)\s,d' "$PROJECT/patches/series"
	printf '%s\n' 'perf stat -a -M memory_controller sleep 1' 'perf record -e ibs_op// -k mono true' 'perf mem record true' \
		'perf list umc_mem_clk' "perf stat -a -e 'amd_umc_*/event=0,name=clock/' sleep 1" >cases
	compare zen5
	((status == 1))
	says 'metric umc_mem_bandwidth'
	if [[ $TEST_VERSION == 6.6.* ]]; then says ' 5 differ$'; else says ' 3 differ$'; fi
}
