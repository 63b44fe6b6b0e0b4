#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Every machine that CPU= takes by a real part's name.

load ../lib/common
load ../lib/guest

# monitor_checks_of NAME ZEN: those that apply to it.
monitor_checks_of() {
	echo A17
	(($2 < 4)) || echo A16
	[[ $1 != *-guest ]] || return 0
	echo A12
	(($2 < 4)) || echo A15
	case $1 in
	genoa | turin-9755) echo A13 A14 A18 ;;
	turin-dense) echo A13 A14 ;; # its HSMP needs AMD's own driver
	genoa-9124 | bergamo | turin) echo A13 A18 ;;
	storm-peak) echo A13 ;;
	esac
}

# verify_machines GENERATIONS
verify_machines() {
	local name zen check hsmp count=0
	while read -r name zen _; do
		hsmp=''
		[[ ! $name =~ ^(genoa|bergamo|turin) || $name == *-guest ]] || hsmp=on
		CPU=$name HSMP=$hsmp MODEL=quiet=on FILES=$PROJECT/tests/guest/scenarios/monitor.sh \
			RUN='. /host/monitor.sh; mount_cgroup2; zenpmu-verify' run "$PROJECT/scripts/vm"
		echo "# $name: $(awk '$2 == "PASS" { print $1 }' <<<"$output" | xargs)" >&3
		says "^CPU: .* $name \(Zen $zen\)"
		says '^[0-9]+ passed, 0 failed'
		((status == 0))
		for check in $(monitor_checks_of "$name" "$zen"); do says "^$check +PASS"; done
		((zen < 4)) || says '^A1 +PASS'
		count=$((count + 1))
	done < <(grep -E "^[a-z0-9-]+ +[$1] " "$PROJECT/scripts/configs/machines" | grep -v '^zen[1-6] ')
	((count))
}

@test "each Zen 1 to 3 machine boots, and fails no check" { verify_machines 123; }
@test "each Zen 4 machine boots, counts ref-cycles and fails no check" { verify_machines 4; }
@test "each Zen 5 and 6 machine boots, counts ref-cycles and fails no check" { verify_machines 56; }
