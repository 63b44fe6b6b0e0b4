#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The table patches on the kernel under test, and on fixtures: its files, bent into vendors' shapes.

load ../lib/common
load ../lib/trees
load ../lib/tables

JEVENTS=tools/perf/pmu-events/jevents.py

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	x86=$tree/$TABLES
	real_tree "$tree"
	rm -rf "$x86"/amdzen[56]
}

# rows ROW...: the rows for families 19h and 1Ah, with X for any digit.
rows() {
	sed -i '/^AuthenticAMD-2[56]-/d' "$x86/mapfile.csv"
	printf '%s\n' "$@" | sed -E 's/X/[[:xdigit:]]/g; s/(.*) (.*)/AuthenticAMD-\1,v1,\2,core/' >>"$x86/mapfile.csv"
}

# vendor_table DIRECTORY [JQ_FILTER]: like ours, with other descriptions and each entry filtered.
vendor_table() {
	local file
	mkdir -p "$x86/$1"
	for file in "$PROJECT/$TABLES/$1"/*.json; do
		jq "map(.BriefDescription = \"The vendor's.\" | ${2:-.})" "$file" >"$x86/$1/${file##*/}"
	done
}

is_ours() {
	diff -r "$PROJECT/$TABLES/$1" "$x86/$1"
}

models_are_right() {
	diff <(echo "$RUNS_OF_17H") <(table_runs "$x86/mapfile.csv" 17)
	diff <(echo "$RUNS_OF_19H") <(table_runs "$x86/mapfile.csv" 19)
	diff <(echo "$RUNS_OF_1AH") <(table_runs "$x86/mapfile.csv" 1a)
}

# How the tree's jevents encodes the events of a JSON file.
encodings_of() {
	PYTHONPATH=$tree/${JEVENTS%/*}:$TEST_TREE/${JEVENTS%/*} /usr/bin/python3 -B - "$1" <<-'EOF'
		import sys, jevents
		for event in jevents.read_json_events(sys.argv[1], ""):
		    print(event.name, event.pmu, *sorted(f"{k}={int(v, 0)}" for k, v in (t.split("=") for t in event.event.split(","))))
	EOF
}

@test "the stock tree gets every table, and each family is split by model" {
	rm -r "$tree"
	real_tree "$tree"
	run -0 zenpmu apply KERNEL="$tree"
	is_ours amdzen5
	is_ours amdzen6
	models_are_right
	[[ $(names_in Metric "$x86/amdzen4" | grep -cx umc_mem_bandwidth) == 1 ]]
}

@test "a Zen 5 pattern for all of family 1Ah loses Zen 6, and an older Zen 5 table is replaced" {
	rows '25-([245]X|X) amdzen3' '25-X+ amdzen4' '26-X+ amdzen5'
	echo 'HygonGenuine-24-[[:xdigit:]]+,v1,amdzen1,core' >>"$x86/mapfile.csv"
	vendor_table amdzen5 'select(.MetricGroup != "data_fabric")'
	rm "$x86/amdzen5/data-fabric.json"
	before=$(snapshot "$tree")
	zenpmu apply KERNEL="$tree"
	is_ours amdzen5
	is_ours amdzen6
	models_are_right
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree") == "$before" ]]
}

@test "a complete Zen 5 table is kept while the missing Zen 6 one is added" {
	rows '25-X+ amdzen3' '26-X+ amdzen5'
	vendor_table amdzen5
	before=$(snapshot "$x86/amdzen5")
	run -0 zenpmu apply KERNEL="$tree"
	says '^zen5-tables +already there'
	[[ $(snapshot "$x86/amdzen5") == "$before" ]]
	is_ours amdzen6
	models_are_right
}

@test "a sound Zen 6 table is kept, and one with a single mask for fp_nsq_read_stalls is replaced" {
	rows '25-([245]X|X) amdzen3' '25-X+ amdzen4' '26-([12467]X|X) amdzen5' '26-X+ amdzen6'
	vendor_table amdzen6
	run -0 zenpmu status KERNEL="$tree"
	says '^zen6-tables +already there'
	for mask in 0x02 0x0e; do
		vendor_table amdzen6 "if .EventCode == \"0x13\" then .UMask = \"$mask\" else . end"
		run -0 zenpmu status KERNEL="$tree"
		never_says '^zen6-tables +already there'
	done
	zenpmu apply KERNEL="$tree"
	is_ours amdzen6
	models_are_right
}

@test "a file of the tree's that would repeat an event is a conflict; one with other events stays" {
	mkdir "$x86/amdzen5"
	jq -n '[{EventName: "ex_ret_ops", EventCode: "0xc1"}]' >"$x86/amdzen5/core.json"
	jq -n '[{EventName: "ex_ret_ops_too", EventCode: "0xc1"}, {MetricName: "ops", MetricExpr: "ex_ret_ops"}]' \
		>"$x86/amdzen5/extra.json"
	before=$(snapshot "$tree")
	run ! zenpmu apply KERNEL="$tree"
	says 'tables-zen5.patch: would repeat events or metrics of core.json in .*/amdzen5$'
	[[ $(snapshot "$tree") == "$before" ]]
	rm "$x86/amdzen5/core.json"
	zenpmu apply KERNEL="$tree"
	rm "$x86/amdzen5/extra.json"
	is_ours amdzen5
}

@test "jevents gets the keys that it lacks and no key twice, whichever it has" {
	grep -vE 'UMCPMC|RdWrMask|EnAll|SliceId|ThreadMask' "$tree/$JEVENTS" >"$BATS_TEST_TMPDIR/bare.py"
	for keys in NodeType RdWrMask 'EnAllCores EnAllSlices SliceId ThreadMask'; do
		cp "$BATS_TEST_TMPDIR/bare.py" "$tree/$JEVENTS"
		for key in $keys; do sed -i "/('UMask', /{p;s/UMask/$key/;s/umask/${key,,}/}" "$tree/$JEVENTS"; done
		[[ $keys != RdWrMask ]] || sed -i "/'DFPMC'/{p;s/DFPMC/UMCPMC/;s/amd_df/amd_umc/}" "$tree/$JEVENTS"
		zenpmu apply KERNEL="$tree"
		run -0 encodings_of "$x86/amdzen6/memory-controller.json"
		says '^umc_cas_cmd.wr amd_umc event=10 rdwrmask=2$'
		run -0 encodings_of "$x86/amdzen6/l3-cache.json"
		says '^l3_xi_sampled_latency.all amd_l3 enallcores=1 enallslices=1 event=172 sliceid=3 threadmask=3 umask=63$'
		zenpmu revert KERNEL="$tree"
	done
}

@test "a Zen 4 table without the L3 fields gets them, on the 14 sampled events alone" {
	cache=$x86/amdzen4/cache.json
	if [[ ! -e $cache ]]; then
		run -0 zenpmu status KERNEL="$tree"
		says '^zen4-fixes +not for this tree'
		skip "Linux $TEST_VERSION has no Zen 4 table"
	fi
	sed -i -E '/"(EnAll\w+|SliceId|ThreadMask)"/d' "$cache"
	zenpmu apply KERNEL="$tree"
	run -0 encodings_of "$cache"
	[[ $(grep -c sliceid <<<"$output") == 14 ]]
	[[ $(grep -cE '^l3_xi_sampled\S+ amd_l3 enallcores=1 enallslices=1 \S+ sliceid=3 threadmask=3 ' <<<"$output") == 14 ]]
	jq -e '.[] | select(.EventName == "ls_inef_sw_pref.all").BriefDescription' "$cache"
}
