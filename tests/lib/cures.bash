# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs the scenario of a cure on the tree's stock kernel, where it must go wrong.

# shellcheck disable=SC2034 # shared
{
	TWO_SOCKETS=(CPU=zen5 SOCKETS=2 CORES=2 NODE_MIB=256 MODEL=resctrl=on)
	# The scenarios that every kernel with the series must pass, whoever brought the cure.
	CURED=(cgroup-time counter-jump irperf lone-sibling dead-cpu migrate-groups energy-wrap energy-nodes resctrl-bytes
		pmu-unload pmu-unload:zen=1)
}

# is_right BOOT SCENARIO [TOLERANCE_PERCENT]
is_right() {
	local right
	result "$1" "$2" || return
	right=$(value right)
	in_range "$right" 1 1000000000 && in_range "$(value got)" $((right - right * ${3:-3} / 100)) $((right + right * ${3:-3} / 100))
}

# stock_is_wrong CURE [VARIABLE=VALUE...]: by more than a tenth.
stock_is_wrong() {
	needs_feature "$1"
	boot stock "$1" SERIES=off "${TWO_SOCKETS[@]}" "${@:2}"
	result stock "$1"
	[[ $(value got) =~ ^-?[0-9]+$ ]]
	if is_right stock "$1" 10; then return 1; fi
}

# stock_breaks SCENARIO REGEX [VARIABLE=VALUE...]: its log then has a line that matches.
stock_breaks() {
	needs_feature "${1%%:*}"
	is_wanted stock || skip "BOOTS= leaves out stock"
	run ! boot stock "$1" SERIES=off "${TWO_SOCKETS[@]}" "${@:3}"
	grep -aE "$2" "$BUILD/console.log"
}
