#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The table check of `make lint`, on copies of our tables with one fault planted in each.

load ../lib/common

setup() {
	cp -r "$PROJECT"/tools/perf/pmu-events/arch/x86/* "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

# plant FILE NAME JQ_FILTER: changes one entry, and expects the check to fail.
plant() {
	jq --arg name "$2" "map(if (.EventName // .MetricName) == \$name then $3 else . end)" \
		"$PROJECT/tools/perf/pmu-events/arch/x86/$1" >"$1"
	run -1 "$PROJECT/scripts/check-tables" "${1%/*}"
}

@test "our tables pass" {
	run -0 "$PROJECT/scripts/check-tables"
	[[ -z $output ]]
}

@test "an unknown key fails, also one that only another PMU has" {
	plant amdzen5/decode.json de_op_queue_empty '.Umask = "0x01"'
	says '^amdzen5/decode.json: de_op_queue_empty: unknown key Umask$'
	plant amdzen5/decode.json de_op_queue_empty '.RdWrMask = "0x1"'
	says 'unknown key RdWrMask'
	plant amdzen6/pipeline.json retiring '.Scale = "1"'
	says 'retiring: unknown key Scale'
}

@test "an unknown unit fails" {
	plant amdzen4/memory-controller.json umc_mem_clk '.Unit = "UMC"'
	says 'umc_mem_clk: unknown unit UMC$'
}

@test "an entry without its name, event code or formula fails" {
	plant amdzen4/memory-controller.json umc_act_cmd.rd 'del(.EventName)'
	says 'an entry: no EventName'
	plant amdzen4/memory-controller.json umc_act_cmd.rd 'del(.EventCode)'
	says 'umc_act_cmd.rd: no EventCode'
	plant amdzen4/memory-controller.json umc_mem_bandwidth 'del(.MetricExpr)'
	says 'umc_mem_bandwidth: no MetricExpr'
}

@test "two names with one encoding fail, however the number is written" {
	plant amdzen6/floating-point.json fp_nsq_read_stalls.k_prf '.UMask = "0x2"'
	says 'one encoding for fp_nsq_read_stalls.fp_prf, fp_nsq_read_stalls.k_prf$'
	plant amdzen4/memory-controller.json umc_cas_cmd.rd '.RdWrMask = "0x0"'
	says 'one encoding for umc_cas_cmd.all, umc_cas_cmd.rd$'
}

@test "a known shared encoding excuses no further name, and must still be shared" {
	plant amdzen6/l2-cache.json l2_request_g2.ls_rd_sized_nc '.UMask = "0x40"'
	says 'one encoding for .*ls_rd_sized_nc'
	plant amdzen6/l2-cache.json l2_request_g2.all '.UMask = "0x60"'
	says 'out of date for l2_request_g2.all'
}

@test "a name that is defined twice fails" {
	plant amdzen4/memory-controller.json umc_cas_cmd_rate '., .'
	says 'umc_cas_cmd_rate: defined twice'
	plant amdzen5/decode.json de_op_queue_empty '.EventName = "EX_RET_OPS"'
	says 'ex_ret_ops: defined twice'
}

@test "a metric that names a missing event fails, also inside cpu@...@" {
	plant amdzen6/pipeline.json retiring '.MetricExpr = "1e6 * ex_ret_op"'
	[[ $output == *'retiring: the formula names ex_ret_op, which the table lacks' && ${#lines[@]} == 1 ]]
	plant amdzen6/pipeline.json frontend_bound_by_latency '.MetricExpr |= sub("no_ops_from"; "no_op_from")'
	says 'names de_no_dispatch_per_slot.no_op_from_frontend,'
}

@test "a field that is one bit too wide for its PMU fails" {
	while read -r file name key value; do
		plant "amdzen5/$file.json" "$name" ".$key = \"$value\""
		says "$name: $key $value is wider than"
	done <<-'EOF'
		decode de_src_op_disp.op_cache EventCode 0x1000
		decode de_src_op_disp.op_cache UMask 0x100
		l3-cache l3_lookup_state.l3_hit EventCode 0x100
		l3-cache l3_xi_sampled_latency.all SliceId 0x8
		data-fabric local_socket_inbound_data_beats_link_0 EventCode 0x4000
		data-fabric local_socket_inbound_data_beats_link_0 UMask 0x1000
		memory-controller umc_cas_cmd.wr RdWrMask 0x4
	EOF
}

@test "a field that is no hex number fails" {
	plant amdzen5/decode.json de_op_queue_empty '.EventCode = "a9"'
	says 'EventCode a9 is not a lower-case hex number'
	plant amdzen5/decode.json de_op_queue_empty '.EventCode = 169'
	says 'a value of EventCode is not a string'
}

@test "a description that is missing, blank or only the name fails" {
	plant amdzen5/decode.json de_op_queue_empty 'del(.BriefDescription)'
	says 'de_op_queue_empty: no description'
	plant amdzen5/decode.json de_op_queue_empty '.BriefDescription = "Op queue empty."'
	says 'only respells the name'
	plant amdzen6/pipeline.json retiring '.BriefDescription = " "'
	says 'retiring: no description'
}

@test "broken JSON, a repeated key and a directory without tables fail" {
	sed -i '$d' amdzen4/memory-controller.json
	sed -i '0,/"EventName"/{/"EventName"/p}' amdzen5/decode.json
	echo '{}' >amdzen6/decode.json
	run -1 "$PROJECT/scripts/check-tables" amdzen4 amdzen5 amdzen6 amdzen7
	says '^amdzen4/memory-controller.json: Expecting'
	says '^amdzen5/decode.json: an entry has EventName twice'
	says '^amdzen6/decode.json: not a list of entries'
	says '^amdzen7: no events or metrics'
}
