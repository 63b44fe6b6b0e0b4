#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The service with the capabilities of its unit, on Debian's binary kernel, which has the level 3.

load ../lib/common
load ../lib/guest

setup_file() {
	local kernel
	kernel=$("$PROJECT/tests/lib/fetch-debian-kernel")
	rights=$(sed -n 's/^AmbientCapabilities=//p' "$PROJECT/tools/zenpmu/service/zenpmu.service" | sed 's/CAP_/+/g; s/ /,/g; s/.*/\L&/')
	boot debian "served_at:3:$rights served_at:2:$rights served_at:3:+perfmon" IMAGE="$kernel/vmlinuz" CPU=zen4 NODE_MIB=1024
	export rights
}

@test "at level 3 it counts, and the process that answers has neither a capability nor a counter" {
	result debian "served_at:3:$rights"
	in_range "$(value zenpmu_counted_samples)" 5 1000
	never_says denied
	says '^counter 0+4000200000 [1-9]'
	says '^server 0+ 0$'
}

@test "at level 2 it gives up CAP_SYS_ADMIN" {
	result debian "served_at:2:$rights"
	in_range "$(value zenpmu_counted_samples)" 5 1000
	says '^counter 0+4000000000 [1-9]'
}

@test "as a control, CAP_PERFMON alone counts nothing at level 3" {
	result debian served_at:3:+perfmon
	[[ $(value zenpmu_counted_samples) == 0 ]]
	says denied
}
