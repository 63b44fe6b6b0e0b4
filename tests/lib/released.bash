# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The inputs from which version 0.1.0 made the outputs in tests/released/.

RELEASED=$PROJECT/tests/released

# monitor_output FORMAT: with one figure scaled and some missing, and with a 0 for what follows the clock.
# What later versions have added is left out.
monitor_output() {
	export FIXTURE=$BATS_TEST_TMPDIR/machine-$1
	fixture_machine 2 2 2
	counts "$L3" 2 0xff04 1000 2000000000 1000000000
	echo '1 110 0 0' >>"$FIXTURE/dev/hsmp"
	"$MONITOR" stat -I 300 -n 1 -f "$1" | sed -E 's/^1,[0-9.]+,[0-9.]+,/1,0,0,/; s/("(time_s|period_s|busy_mhz)":)[0-9.]+/\10/g
		s/(,busy_mhz,)[0-9.]+/\10/; s/^(zenpmu_(report_timestamp|period|\w+_busy_clock)\S*) .*/\1 0/
		s/,"(unix_time_s|cpu_percent)":[0-9.]+//g; s/,"hsmp_\w+_gb_per_s":[^,}]+//g
		 s/,"error":\{.*\}\}/}/; /^(version|1),/s/(,[^,]*){4}$//
		/,cpu_percent,|_cpu_ratio|zenpmu_error/d'
}

# summary_output csv|json
summary_output() {
	"$PROJECT/tests/ibs/ibs-perfdata" "$PROJECT/tests/ibs/vectors/zen6.case" -o "$BATS_TEST_TMPDIR/perf.data"
	(cd "$BATS_TEST_TMPDIR" && "$BUILD/zenpmu" ibs "--$1" --count DataSrc --latency DcMissLat)
}
