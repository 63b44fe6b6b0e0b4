#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What version 0.1.0 wrote, in tests/released/, still opens, and its outputs keep their fields.

load ../lib/common
load ../lib/monitor
load ../lib/released

setup_file() {
	prepare_fixtures
}

# The released hook has one more line of context than today's.
released_tree() {
	fixture_tree "$1"
	sed -i 's/^endmenu/\n&/' "$1/arch/x86/events/Kconfig"
}

# upgrades_and_reverts STATE_BEFORE
upgrades_and_reverts() {
	run -0 zenpmu status KERNEL="$tree"
	says 'outdated'
	zenpmu apply KERNEL="$tree"
	cmp "$PROJECT/$AMD/zen/models.h" "$tree/$AMD/zen/models.h"
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree") == "$1" ]]
}

@test "a plain tree's patch record upgrades and reverts" {
	load ../lib/trees
	tree=$BATS_TEST_TMPDIR/linux
	released_tree "$tree"
	before=$(snapshot "$tree")
	mkdir -p "$tree/.zenpmu/original"
	(cd "$tree" && cp -r --parents arch .zenpmu/original)
	cp -r "$RELEASED/applied" "$tree/.zenpmu"
	git -C "$tree" apply "$RELEASED"/applied/*
	upgrades_and_reverts "$before"
}

@test "a git tree's commits upgrade and revert" {
	load ../lib/trees
	tree=$BATS_TEST_TMPDIR/linux
	released_tree "$tree"
	put_under_git "$tree"
	before=$(snapshot "$tree")
	git -C "$tree" am "$RELEASED"/applied/*
	upgrades_and_reverts "$before"
}

@test "a manifest installs, and an install record promotes and rolls back" {
	load ../lib/server
	for kind in rpm deb; do
		build_server $kind
		use_server $kind
		# The fixture packages have new sums each time.
		jq -s '.[0] + (.[1] | {sha256})' "$RELEASED/manifest.json" "$server/packages/manifest.json" >"$server/manifest"
		mv "$server/manifest" "$server/packages/manifest.json"
		remember
		on_server zenpmu-install --reboot /packages
		cp "$RELEASED/install.$kind" "$server/var/lib/zenpmu/install"
		on_server zenpmu-promote
		boots_into "$NEW"
		on_server zenpmu-rollback
		boots_into "$OLD"
		on_server zenpmu-rollback
		is_as_before
	done
}

@test "the verifier's report has every field, with its type" {
	load ../lib/verifier
	install_verifier
	BUILD=$PWD/no-tools "$verify" --report out A1 A4
	# shellcheck disable=SC2016 # jq's variable
	fields='[paths as $path | ($path | map(strings) | join(".")) + " " + (getpath($path) | type)] | unique[]'
	jq -r "$fields" "$json" >now
	run -1 grep -vxFf now <(jq -r "$fields" "$RELEASED/zenpmu-report.json")
}

@test "the monitor's and the IBS summary's outputs have every line" {
	# That version also printed shares above 100%, which are now withheld.
	impossible='s/"l3_miss_percent":"clash",?//; s/,"l3_miss_percent"(:[^,]*)?//g; /^\{/!{/l3_miss_(percent|ratio)/{/25\.0|^#/!d}}'
	for format in csv json prometheus; do
		run -1 grep -vxFf <(monitor_output $format | sed -E "$impossible") <(sed -E "$impossible" "$RELEASED/stat.$format")
	done
	summary_output csv | grep -vE 'weight,|,sum,' | diff "$RELEASED/ibs.csv" -
	summary_output json | jq 'del(.. | objects | (.weight, .weight_unit, .valid_weight, .zero_weight, .max_undercount_weight, .sum))' |
		diff <(jq . "$RELEASED/ibs.json") -
}
