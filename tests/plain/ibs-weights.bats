#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs weighs each sample by its period. The recordings are made up.

load ../lib/common
load ../lib/ibs-names

setup_file() {
	"$PROJECT/scripts/tools"
	build_programs
}

# Nine light samples of main wait for 10 cycles, and one heavy one of read_table for 1000.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	busy=$PROGRAMS/busy
	main=$(address_of "$busy" main) reader=$(address_of "$busy" read_table)
	{
		echo 'config 0x80000' && maps "$busy"
		echo 'at period=100' && for _ in {1..9}; do load_op "$main" 0x1000 1 10; done
		echo 'at period=9100' && load_op "$reader" 0x2000 3 1000
	} | recording
}

@test "shares, means, percentiles and stacks go by weight, and samples stay a plain count" {
	run -0 ibs
	says '^== ibs_op: 10 samples, shares of ops ==$'
	says '^ +1 +91.00% +3=DRAM$'
	says '^ +9 +9.00% +0x0+1000$'
	says 'cycles: mean 910.9, min 10, p50 1000, '
	run -0 ibs --by sym
	[[ ${lines[2]} =~ ^\ +1\ +91.00%\ +read_table$ ]]
	[[ $(ibs --folded) == $'workload;main 900\nworkload;read_table 9100' ]]
	run -0 ibs --by sym --csv --latency DcMissLat
	says '^1,ibs_op,main,,weight,,ops,900$'
	says '^1,ibs_op,read_table,DcMissLat,sum,9100000,,$'
	ibs --by sym --json | jq -e '.units.ibs_op | .weight_unit == "ops" and (.rows[0] | .samples == 1 and .share == 0.91)'
}

@test "an event that counts cycles gives shares of time" {
	op 1 | recording
	run -0 ibs --by pid
	says 'shares of time ==$'
}

@test "rows go by the sum of the first latency, unless --sort names something else" {
	{ maps "$busy" && for _ in {1..9}; do op "$main"; done && load_op "$reader" 8 3 500; } | recording
	has_rows 'main:9 read_table:1' sym
	has_rows 'read_table:1 main:9' sym --latency DcMissLat
	has_rows 'main:9 read_table:1' sym --latency DcMissLat --sort share
	has_rows 'read_table:1 main:9' sym --latency TagToRetCtr,DcMissLat --sort dcmisslat
	run -0 ibs --by sym --latency DcMissLat
	says '^ +1 +10.00% +100.00% +500.0 +500 +500  read_table$'
	setup
	has_rows 'main:9 read_table:1' sym --sort samples
	has_rows 'main:9 read_table:1' sym --sort sym
}

@test "with seeded random periods, each view adds up to the rows" {
	awk -v base=$((main)) 'BEGIN { srand(1)
		for (i = 0; i < 5000; i++)
			printf "at period=%d pid=%d\nop 60001 1 0 %x %x01160081 %x 0 0\n", 1 + rand() ^ 4 * 1e6, 1 + rand() * 5, 1 + rand() * 3,
				1 + rand() * 900, 64 * int(rand() ^ 3 * 2000) }' | recording
	ibs -f period,pid,DataSrc,DcMissLat,IbsDCLinAd | tail -n +2 >samples
	weights() { awk -F, -v key="$1" '{ sum[$key] += $3 } END { for (k in sum) printf "%s %.0f\n", k, sum[k] }' samples | sort; }
	diff <(weights 4) <(ibs --by pid --csv | awk -F, '$5 == "weight" { print $3, $8 }' | sort)
	diff <(weights 5) <(ibs --csv | awk -F, '$3 == "DataSrc" && $4 == "count_weight" { print $5, $7 }' | sort)
	diff <(weights 7) <(ibs -c IbsDCLinAd --csv | awk -F, '$4 == "count_weight" { print $5, $7 }' | sort)
	median=$(sort -t, -k6,6n samples | awk -F, '{ sum[NR] = total += $3; value[NR] = $6 } END { while (sum[++i] < total / 2); print value[i] }')
	[[ $(ibs -l DcMissLat --json | jq '.units[].latencies[].p50') == "$median" ]]

	# Beyond the limit, no weight is too high, and none too low by more than is stated.
	ibs -c IbsDCLinAd --max-values 50 --csv >rough
	error=$(awk -F, '$4 == "max_undercount_weight" { print $7 }' rough)
	join <(weights 7) <(awk -F, '$4 == "count_weight" { print $5, $7 }' rough | sort) >both
	awk -v error="$error" '$3 > $2 || $3 + error < $2 { wrong++ } END { exit wrong || NR < 5 || !error }' both
}
