# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs inside the guest: zenpmu doctor.

# doctor [LAUNCHER]: a line for each feature with its step, and one for each other finding.
doctor() {
	"$@" zenpmu doctor -f json | jq -r '(.features | to_entries[] | "\(.key) \(.value.step // "works")"),
		(.setup + .kernel + .holders | to_entries[] | "\(.key) \(.value | if type == "array" then map(.name? // .) | join(" ") else . end)")'
}

scenario_doctor() { doctor; }
scenario_doctor_as_user() { doctor as_user; }

scenario_doctor_without_uncore() {
	rmmod amd_uncore
	doctor
	insmod /modules/amd-uncore.ko
}

scenario_doctor_beside_perf() {
	perf stat -a -e cycles -o /dev/null -- zenpmu doctor
}
