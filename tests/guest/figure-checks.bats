#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The verifier's checks of the monitor pass on a sound part, and name the figure that a fault of the model spoils.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest

setup_file() {
	boot two 'with_cgroups checks:monitor on_second_socket:A12:A15 faulty:latency-unit:A12 faulty_report faulty:sides:A14 faulty:link-beats:A14
		faulty:fills:A16 faulty:instructions:A17 faulty:energy-unit:A18 interrupted_in_cgroups cgroups_left
		checks_as_user:monitor' CPU=zen5 SOCKETS=2 HSMP=on MODEL=quiet=on
	boot bergamo 'checks:A15 faulty:umcs-elsewhere:A15 faulty:umcs-twice:A15' CPU=bergamo CCXS=1 THREADS=1 MODEL=quiet=on
}

@test "on a quiet machine with two sockets, each figure is what its load did" {
	verdicts two checks:monitor 'A12:PASS A13:PASS A14:PASS A15:PASS A16:PASS A17:PASS A18:PASS'
	((status == 0))
}

@test "the loads keep to the CPUs that the verifier may use" {
	verdicts two on_second_socket:A12:A15 'A12:PASS A15:PASS'
	says 'l3_latency_ns 90,'
}

@test "a latency in another unit fails" {
	verdicts two faulty:latency-unit:A12 A12:FAIL
	says 'wrong figure: l3_latency_ns is 1[78][0-9], expected'
	((status == 1))
}

@test "beats of another size fail, the report has the raw counts, and the kernel still passes" {
	verdicts two faulty_report 'A11:PASS A13:FAIL'
	((status == 0))
	says 'wrong figure: local_dram_read_mb_per_s '
	says '^What has failed is a figure of the monitor'
	says '^read_bytes [1-9]'
	says '^socket read_mb_per_s: 0=[0-9]+'
	says '^[1-9][0-9]+,,amd_df/event=0x1f,umask=0x7fe/'
}

@test "local and remote the wrong way round fail, and so do links with beats of another size" {
	verdicts two faulty:sides:A14 A14:FAIL
	says 'local_dram_read_mb_per_s of socket 0 is [0-9], .*remote_dram_read_mb_per_s of socket 1 is [0-9],'
	verdicts two faulty:link-beats:A14 A14:FAIL
	says 'wrong figure: xgmi_out_mb_per_s of socket 1 .*xgmi_in_mb_per_s of socket 0'
	never_says _dram_
}

@test "with two counters to a UMC each has its share, and counters that lie elsewhere or count one UMC twice fail" {
	verdicts bergamo checks:A15 A15:PASS
	says '12 UMCs share'
	verdicts bergamo faulty:umcs-elsewhere:A15 A15:FAIL
	says 'read_mb_per_s of umc 1 is [0-9],'
	never_says 'of umc 2 '
	verdicts bergamo faulty:umcs-twice:A15 A15:FAIL
	says 'wrong figure: read_mb_per_s of the UMCs 1 (2 )?3 .* 11 is that of the UMC before'
}

@test "fills, a container's instructions and energy each fail if they count twice" {
	verdicts two faulty:fills:A16 A16:FAIL
	says 'wrong figure: estimated_read_mb_per_s of cpu 0 is .*fills_m_per_s'
	verdicts two faulty:instructions:A17 A17:FAIL
	says 'wrong figure: ipc of the spinner'
	verdicts two faulty:energy-unit:A18 A18:FAIL
	says 'wrong figure: package_watts of socket 0 is 400, expected 160 to 250'
}

@test "no cgroup is left, also after a signal" {
	result two interrupted_in_cgroups
	((status == 143))
	result two cgroups_left
	[[ $status == 0 && -z $output ]]
}

@test "an ordinary user is told what they lack" {
	result two checks_as_user:monitor
	[[ $status == 77 && $(grep -c 'SKIP .*no permission' <<<"$output") == 7 ]]
}
