#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What the series would do to the source of Debian's mainline kernel.

load ../lib/common

@test "nothing conflicts, and each feature that does not fit has its reason" {
	zenpmu status KERNEL="$("$PROJECT/tests/lib/fetch-mainline-source")/linux" FORMAT=json | jq -e '.conflicts == [] and
		.features.ibs == "already there" and (.features | map_values(select(. == "not for this tree")) | keys) == (.why_not | keys) and
		(.why_not | length > 0 and all(length > 20))'
}
