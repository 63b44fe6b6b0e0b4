#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The monitor's arithmetic, without a PMU, under ASan and UBSan. SEED= picks other random inputs.

load ../lib/common
load ../lib/monitor

setup_file() {
	local from=$PROJECT/tools/zenpmu
	python3 "$from/metrics/make-catalogue" "$PROJECT"/tools/perf/pmu-events/arch/x86/*/*.json >"$BATS_FILE_TMPDIR/catalogue-rows.h"
	# shellcheck disable=SC2086 # several words
	gcc -O1 -g -Wall -Wextra -Werror $SANITIZERS -D_GNU_SOURCE -I"$from" -I"$BATS_FILE_TMPDIR" -o "$BATS_FILE_TMPDIR/units" \
		"$PROJECT"/tests/monitor/units/*.c "$from"/{base,metrics}/*.c "$from"/counting/{estimate,ledger,schedule}.c \
		"$from"/{pmu/encoding,workloads/cgroup-paths}.c -lm -lz
}

unit() {
	"$BATS_FILE_TMPDIR/units" "$1" "${SEED:-1}"
}

@test "estimates of seven shapes of load have no bias above 3%, and hold their errors in nine reports of ten" {
	unit estimates
}

@test "slices cover the period evenly, and keep to their share" {
	unit schedule
}

@test "each cgroup gets its own counts and all add up, also beside a rival for the counters and with lost records" {
	unit ledger
}

@test "each cgroup that has run keeps its path until the report, and those of removed ones do not pile up" {
	unit paths
}

@test "formulas give their values, reasons and errors" {
	unit formulas
}

@test "any options give sets that fit the counters, with ops and cycles never sliced" {
	unit packing
}
