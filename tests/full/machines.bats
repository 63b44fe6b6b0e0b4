#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Every machine that CPU= takes by a real part's name.

load ../lib/common
load ../lib/guest

# verify_machines GENERATIONS: a machine with counters of its own must also pass something.
verify_machines() {
	local name zen count=0
	while read -r name zen _; do
		CPU=$name RUN=zenpmu-verify run "$PROJECT/scripts/vm"
		echo "# $name: $(grep " passed, " <<<"$output")" >&3
		says "^CPU: .* $name \(Zen $zen\)"
		says '^[0-9]+ passed, 0 failed'
		((status == 0)) || [[ $status == 77 && $name == *-guest && $zen -lt 4 ]]
		((zen < 4)) || says '^A1 +PASS'
		count=$((count + 1))
	done < <(grep -E "^[a-z0-9-]+ +[$1] " "$PROJECT/scripts/configs/machines" | grep -v '^zen[1-6] ')
	((count))
}

@test "each Zen 1 to 3 machine boots, and fails no check" { verify_machines 123; }
@test "each Zen 4 machine boots, counts ref-cycles and fails no check" { verify_machines 4; }
@test "each Zen 5 and 6 machine boots, counts ref-cycles and fails no check" { verify_machines 56; }
