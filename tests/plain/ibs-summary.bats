#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs on made-up recordings. Every result is from a fixture.

load ../lib/common
load ../lib/ibs-summary

PERFDATA=$PROJECT/tests/ibs/ibs-perfdata
VECTORS=$PROJECT/tests/ibs/vectors

setup_file() {
	"$PROJECT/scripts/tools"
	"$PERFDATA" "$VECTORS/zen6.case" -o "$BATS_FILE_TMPDIR/perf.data"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR/perf.data" .
}

ibs() {
	"$BUILD/zenpmu" ibs "$@"
}

# loads: a recording with a load for each line of "ADDRESS LATENCY".
loads() {
	awk 'BEGIN { print "cpuid AuthenticAMD,25,17,1" }
		{ printf "op 60001 401000 0 0 %x00020081 %x 0 0\n", $2, $1 }' >loads.case
	"$PERFDATA" loads.case -o perf.data
}

matches() {
	[[ $(ibs --json --where "$1" | jq '[.units[].samples] | add') == "$2" ]]
}

refuses() {
	run "-$1" ibs "${@:3}"
	says "$2"
}

@test "the counts of every field equal those in perf's text, for every vector" {
	cases=("$VECTORS"/*.case)
	in_range ${#cases[@]} 12 100
	for case in "${cases[@]}"; do
		"$PERFDATA" "$case" -o perf.data
		counts_in_dump <"${case%.case}.expected" >expect
		[[ -s expect ]]
		ibs --count all --csv | counts_in_csv | diff expect -
	done
}

@test "pipes and both kinds of compressed record give the same, over many buffers" {
	counts_in_dump <"$VECTORS/zen6.expected" | awk '{ $1 *= 250; print }' | sort >expect
	for form in --pipe --compress=81 --compress=83 '--pipe --compress=83'; do
		# shellcheck disable=SC2086 # one or two options
		"$PERFDATA" "$VECTORS/zen6.case" -n 6000 $form -o perf.data
		ibs -c all --csv - <perf.data | counts_in_csv | diff expect -
	done
	dd if=perf.data bs=7 status=none | ibs -c all --csv - | counts_in_csv | diff expect -
}

@test "the summary of seeded random registers adds up to their rows" {
	awk 'BEGIN { srand(1); print "cpuid AuthenticAMD,26,80,1\ncaps ibs_op zen4_ibs_extensions dtlb_pgsize"
		for (i = 0; i < 30000; i++) printf "op 60001 1 0 %x %x 1 1 1\n", rand() * 1024, rand() * 2 ^ 26 }' >random.case
	"$PERFDATA" random.case -o perf.data
	ibs --csv >summary
	for field in DataSrc DcL1TlbMiss OpMemWidth; do
		diff <(ibs -f $field | awk -F, 'NR > 1 && $3 != "" { n[$3]++ } END { for (v in n) print v, n[v] }' | sort) \
			<(awk -F, -v field=$field '$3 == field && $4 == "count" { print $5, $7 }' summary | sort)
	done
}

# A condition makes it decode each sample, and all valid samples meet this one.
@test "on each machine, the overview of seeded random records is that of their decoded samples" {
	awk 'function digits(count,    text) { while (count--) text = text sprintf("%x", rand() * 16); return text }
		function word() { return digits(rand() < 0.3 ? 1 : rand() < 0.5 ? 7 : 16) }
		BEGIN { srand(1); for (i = 0; i < 12000; i++) {
			printf "at period=%d\nop %s %s", 1 + rand() * 1e6, digits(11) (rand() < 0.8 ? "6" : digits(1)) digits(4), digits(2)
			print " " word() (rand() < 0.01 ? "" : " " word() " " word() " " digits(2) " " word() " " word())
		} }' >ops
	for case in "$VECTORS"/*.case; do
		cat <(grep -E '^(cpuid|caps) ' "$case") ops >random.case
		"$PERFDATA" random.case -o perf.data
		ibs --json --top 1000 --align 2 >straight 2>warnings
		ibs --json --top 1000 --align 2 --where En=1 2>&1 >decoded | diff warnings -
		diff decoded straight
		in_range "$(jq .units.ibs_op.samples straight)" 9600 11000
	done
}

@test "the overview has data sources, page sizes, latencies and addresses" {
	run -0 ibs
	says '^ +1 +14.29% +3=DRAM$'
	says '^ +6 +66.67% +4K$'
	says '^DcMissLat: valid in 13 samples, above 0 in 2$'
	says '^ +7 +100.00% +0x000055d0c0a01240$'
	says 'without En and Val, left out: 4$'
}

@test "percentiles are nearest ranks of the latencies above zero" {
	seq 0 1000 | sed 's/^/1 /' | loads
	run -0 jq -c '.units.ibs_op.latencies.DcMissLat | [.zero, .mean, .min, .p50, .p99, ."p99.9", .max, (.histogram[-1] | .from, .to, .count)]' \
		<(ibs --latency dcmisslat --json)
	[[ $output == '[1,500.5,1,500,990,999,1000,512,1023,489]' ]]
	run -0 ibs -l all --csv
	says '^1,ibs_op,DcMissLat,p90,900,,$'
	says '^1,ibs_op,DcMissLat,bucket,256,256 to 511,256$'
}

@test "address counts are exact up to the limit, and within the stated error beyond it" {
	seq 20000 | awk '{ print ($1 % 10 ? 4096 + $1 * 8 : 64), 0 }' | loads
	hottest() {
		ibs -c IbsDCLinAd -n 1 --json "$@" | jq -r '.units.ibs_op.counts[] | [(.values[] | .value, .count), .max_undercount] | join(" ")'
	}
	[[ $(hottest --max-values 18001) == '0x0000000000000040 2000 0' ]]
	[[ $(hottest --align 0x100000) == '0x0000000000000000 20000 0' ]]
	read -r address count error < <(hottest --max-values 100)
	((address == 64))
	in_range "$error" 1 400
	in_range "$count" $((2000 - error)) 2000
}

@test "for any tail and limit, no count is too high or too low by more than the stated error, which keeps its bound" {
	for seed in 1 2 3 4 5 6; do
		awk -v seed=$seed 'BEGIN { srand(seed); for (i = 0; i < 6000; i++) print 64 + 64 * int(rand() ^ seed * 3000), 0 }' >addresses
		loads <addresses
		for limit in 2 30 300; do
			ibs -c IbsDCLinAd --max-values $limit --json | jq -r '.units.ibs_op.counts[] | .max_undercount, (.values[] | "\(.value) \(.count)")' |
				awk -v limit=$limit 'NR == FNR { truth[sprintf("0x%016x", $1)]++; next } FNR == 1 { error = $1; next } { shown[$1] = $2 }
					END { for (value in truth) wrong += shown[value] > truth[value] || shown[value] + error < truth[value]
						exit wrong || !error || error > 2 * 6000 / limit }' addresses -
		done
	done
}

@test "--where takes numbers, words and alternatives, and never matches an invalid field" {
	matches 'DcMissLat>=300' 2
	matches 'DcMissLat > 300' 1
	matches 'DataSrc=dram|5' 2
	matches 'DataSrc!=3|5' 5
	matches 'DcPageSize=2M,LdOp=1' 1
	matches 'IbsOpRip<0x8000000000000000' 11
	matches 'event=0' 7
}

@test "--where takes a value as any output prints it, or refuses it" {
	for size in 2M 2MB 2097152; do matches "DcPageSize=$size,LdOp=1" 1; done
	matches DcPageSize=4096 6
	matches DataSrc=3=DRAM 1
	matches IbsFetchLinAd=000055d0c0a01240 7
	matches 'OpMemWidth=8 bytes' "$(ibs -f OpMemWidth | grep -c ',8$')"
	refuses 2 "DcPageSize has no value '2'" -w DcPageSize=2
	refuses 2 'OpMemWidth is never 3' -w OpMemWidth=3
	refuses 2 'LdOp is never 2' -w LdOp=2
	refuses 0 'taken for decimal; write 0x401234' -w IbsOpRip=401234
}

@test "Ctrl-C lets the writer of a pipe finish, and gives the summary" {
	"$PERFDATA" "$VECTORS/zen6.case" --pipe -n 6000 -o perf.data
	# More than the pipe holds, so the reader has started when the signal comes.
	# shellcheck disable=SC2016 # for the inner shell
	run -0 --separate-stderr env --default-signal setsid -w bash -c 'trap : INT
		{ trap "" INT && head -c 200000 perf.data && kill -INT 0 && tail -c +200001 perf.data; } | "$0" ibs --csv -' "$BUILD/zenpmu"
	says '^1,ibs_op,,samples,,,3250$'
}

@test "perf's messages in a pipe are named, and lose no sample" {
	"$PERFDATA" "$VECTORS/zen6.case" --pipe -o perf.data
	run -0 ibs --csv - < <(cat perf.data && printf '[ perf record: %s ]\n' 'Woken up 1 times' 'Captured and wrote 0.1 MB')
	says 'lines of text among the records.*: 2$'
	says '^1,ibs_op,,samples,,,13$'
}

@test "JSON takes no more memory than text" {
	echo 4096 0 | loads
	"$PERFDATA" loads.case --distinct -n 50000 -o perf.data
	for format in '' --json; do
		/usr/bin/time -f %M -o "kib$format" "$BUILD/zenpmu" ibs -c IbsDCLinAd $format >/dev/null
	done
	in_range "$(<kib--json)" 1 $(($(<kib) * 5 / 4))
}

@test "a slow recording shows its progress on a terminal, and only there" {
	"$PERFDATA" "$VECTORS/zen6.case" --pipe -o perf.data
	slowly="{ head -c 2000 perf.data && sleep 2 && tail -c +2001 perf.data; } | $BUILD/zenpmu ibs - >/dev/null"
	run -0 script -qec "$slowly" /dev/null
	says 'reading the samples: 0 MB'
	run -0 sh -c "$slowly"
	never_says MB
}

@test "output that cannot be written is an error" {
	for option in --list --help --csv; do
		run -1 sh -c "$BUILD/zenpmu ibs $option >/dev/full"
		says 'cannot write the output'
	done
}

@test "a row is empty where a field is invalid" {
	run -0 --separate-stderr ibs -u op -f pid,DataSrc,DcPageSize,IbsDCPhysAd
	[[ ${#lines[@]} == 14 && ${lines[0]} == version,unit,pid,DataSrc,DcPageSize,IbsDCPhysAd ]]
	[[ ${lines[1]} == 1,ibs_op,1000,3,2M,0x00000001a2b3c678 && ${lines[2]} == 1,ibs_op,1000,,, ]]
	[[ $(ibs -s --json | jq -sc '[length, .[0].DcPageSize, .[1].DcPageSize, .[13].Lat]') == '[20,"2M",null,20]' ]]
}

# An op of four registers is as long as a fetch, so only its id tells it from one.
@test "in seeded runs of ops, short ops, fetches and invalid samples, each row is its own record's" {
	awk 'BEGIN { srand(1); print "cpuid AuthenticAMD,25,17,1"
		split("op 60001 %x 0 0 0 0 0 0,op 60001 %x 0 0,fetch 3000000000001 %x 0 0,op 1 %x 0 0 0 0 0 0", forms, ",")
		for (i = 0; i < 5000; i++) {
			if (!left--) { form = 1 + int(rand() * 4); left = int(300 * rand() ^ 6) }
			printf forms[form] "\n", i
			if (form < 4)
				printf "1,ibs_%s,%d," (form == 3 ? ",0x%016x\n" : "0x%016x,\n"),
					form == 3 ? "fetch" : "op", 1e9 + 25000 * i, i >"expect"
		} }' >runs.case
	"$PERFDATA" runs.case -o perf.data
	ibs -f time,IbsOpRip,IbsFetchLinAd 2>warnings | tail -n +2 | diff expect -
	grep -q "without En and Val, left out: $(grep -c '^op 1 ' runs.case)\$" warnings
}

@test "a file that cannot be summarised gets its cause" {
	for size in 12 60 1000 -1; do
		head -c $size perf.data >cut.data
		refuses 1 'is truncated' cut.data
	done
	refuses 1 'is a pipe, but' <(cat perf.data)
	refuses 1 'is empty' /dev/null
	refuses 1 'not a perf.data file' "$VECTORS/zen6.case"
	refuses 1 'other byte order' <(printf 2ELIFREP)
	refuses 1 'first format of perf.data' <(printf 'PERFFILE%200s' '')
	refuses 1 'not a recording' .
	LC_ALL=C sed s/AuthenticAMD/GenuineIntel/ perf.data >other.data
	refuses 1 'GenuineIntel.*not on an AMD' other.data
	LC_ALL=C sed 's/ibs_/abc_/g' perf.data >other.data
	refuses 1 'has no IBS event' other.data
	dd if=/dev/zero of=perf.data bs=8 seek=6 count=1 conv=notrunc status=none
	refuses 1 'is unfinished'
	"$PERFDATA" "$VECTORS/zen6.case" --no-raw -o perf.data
	refuses 1 'no raw samples: record with --raw-samples, or run .zenpmu ibs record'
	"$PERFDATA" "$VECTORS/zen6.case" --pipe -o perf.data
	refuses 1 'is truncated' <(head -c -9 perf.data)
}

@test "a wrong request gets its cause" {
	refuses 2 "no field is called 'Nope'" -c Nope
	refuses 1 'needs another unit or another processor' -c DcL1TlbHit2M
	refuses 2 'not a latency' -l LdOp
	refuses 2 "has no value 'tape'" -w DataSrc=tape
	refuses 2 'is not FIELD' -w LdOp
	refuses 2 'power of two' -a 3
}

@test "the manual has every option of the help" {
	options=$({ ibs --help && ibs record --help; } | grep -o -- '--[a-z-]*' | sort -u)
	in_range "$(wc -l <<<"$options")" 13 40
	for option in $options; do grep -qF -- "${option//-/\\-}" "$PROJECT/tools/zenpmu/man/zenpmu-ibs.1"; done
}
