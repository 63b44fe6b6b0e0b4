#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Debian's pprof reads what zenpmu ibs writes, for a made-up recording of a real program.

load ../lib/common
load ../lib/ibs-names

@test "pprof shows the functions, lines, callers and commands, by samples and by latency" {
	cd "$BATS_TEST_TMPDIR"
	zenpmu tools
	build_programs
	main=$(address_of "$PROGRAMS/busy" main) reader=$(address_of "$PROGRAMS/busy" read_table)
	{
		echo "$MACHINE" && maps "$PROGRAMS/busy"
		echo "at chain=0xfffffffffffffe00,$reader,$((main + 1))" && load_op "$reader" 8 3 100 && load_op "$reader" 8 3 200
		echo "at chain=0xfffffffffffffe00,$main" && load_op "$main" 8 3 50
	} >case
	"$PERFDATA" case -o perf.data
	"$BUILD/zenpmu" ibs --pprof profile --weight DcMissLat
	run -0 go tool pprof -top -lines profile
	says '^Type: DcMissLat'
	says '^ +300cycles .* 300cycles .* read_table .*/busy\.c:[0-9]+$'
	says '^ +50cycles .* 350cycles .* main '
	run -0 go tool pprof -top -sample_index=samples -tagfocus=comm=workload profile
	says '^ +2 +66.67% .* read_table$'
}
