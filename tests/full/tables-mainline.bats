#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The patched tree's tables against Debian's mainline source. docs/reference/differences.md lists the differences.

load ../lib/common
load ../lib/trees
load ../lib/tables

setup_file() {
	mainline=$("$PROJECT/tests/lib/fetch-mainline-source")
	echo "# $(<"$mainline/origin")" >&3
	export THEIRS=$mainline/linux/$TABLES OURS=$BATS_FILE_TMPDIR/linux/$TABLES
	real_tree "$BATS_FILE_TMPDIR/linux"
	zenpmu apply KERNEL="$BATS_FILE_TMPDIR/linux"
}

# facts DIRECTORY: a line for each entry, with its file and every key but the descriptions.
facts() {
	(cd "$1" && jq -cS '.[] | with_entries(select(.key | test("Descript") | not)) | .File = input_filename' -- *.json) |
		sed -E 's/"0x0+([0-9a-f])/"0x\1/g' | sort
}

# same_facts TABLE EVENTS METRICS
same_facts() {
	diff <(facts "$THEIRS/$1") <(facts "$PROJECT/$TABLES/$1")
	[[ $(names_in Event "$THEIRS/$1" | wc -l) == "$2" && $(names_in Metric "$THEIRS/$1" | wc -l) == "$3" ]]
}

@test "every Zen 5 name, encoding, group, formula, unit and topic equals mainline's" {
	same_facts amdzen5 602 77
}

@test "every Zen 6 name, encoding, group, formula, unit and topic equals mainline's" {
	same_facts amdzen6 454 62
}

@test "the Zen 4 memory controller differs only in the metrics' file and in two repeated metrics" {
	facts "$THEIRS/amdzen4" | grep 'Name":"umc_' | sed 's/recommended.json/memory-controller.json/' | sort >"$BATS_TEST_TMPDIR/umc"
	diff <(uniq "$BATS_TEST_TMPDIR/umc") <(facts "$PROJECT/$TABLES/amdzen4")
	[[ $(uniq -d "$BATS_TEST_TMPDIR/umc" | jq -r .MetricName | xargs) == 'umc_cas_cmd_rate umc_cas_cmd_read_ratio' ]]
}

@test "the rest of the patched Zen 4 table equals mainline's" {
	[[ -e $OURS/amdzen4/cache.json ]] || skip "Linux $TEST_VERSION has no Zen 4 table"
	facts "$OURS/amdzen4" | grep -v 'Name":"umc_' >"$BATS_TEST_TMPDIR/rest"
	diff <(facts "$THEIRS/amdzen4" | grep -v 'Name":"umc_') "$BATS_TEST_TMPDIR/rest"
}

@test "only one run of models in each family gets another table than in mainline" {
	[[ $(table_runs "$THEIRS/mapfile.csv" 17) == '00:zen1 30:zen2' && $(table_runs "$OURS/mapfile.csv" 17) == "$RUNS_OF_17H" ]]
	[[ $(table_runs "$THEIRS/mapfile.csv" 19) == '00:zen3 10:zen4 20:zen3 30:zen4 40:zen3 60:zen4' ]]
	[[ $(table_runs "$OURS/mapfile.csv" 19) == "$RUNS_OF_19H" ]]
	[[ $(table_runs "$OURS/mapfile.csv" 1a) == "$(table_runs "$THEIRS/mapfile.csv" 1a) d0:zen5 d8:zen6" ]]
}
