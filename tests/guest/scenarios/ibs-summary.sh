# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Recordings for "zenpmu ibs". Each scenario prints the IBS lines of perf's dump, then our counts.

debian_perf() { /host/perf "$@"; }
mainline_perf() { /tmp/mainline/perf "$@"; }

scenario_unpack_mainline() { mkdir /tmp/mainline && tar -xf /host/mainline.tar -C /tmp/mainline; }

# scenario_recording PERF FORM...
scenario_recording() {
	local form data=/tmp/recording piped=false reference=perf
	local options=(-e ibs_op/cnt_ctl=1/) load=(ibs-workload chase 1 20000)
	rm -rf $data
	for form in "${@:2}"; do
		case $form in
		piped) piped=true ;;
		compressed) options+=(-z -m 4) ;;
		events) options+=(-e ibs_fetch// -e cpu-clock/period=1000000/) ;;
		fields) options+=(-g -d --phys-data -W -T -P --sample-cpu --intr-regs=ax) ;;
		group) options=(-e '{ibs_op/cnt_ctl=1/,cpu-clock}:S' --running-time) ;;
		threads) options+=(--threads) ;;
		esac
	done
	options+=(--raw-samples -c 30000 --no-bpf-event --no-buildid -q)
	# Only mainline's perf reads its own pipes and compressed records, and Debian's lacks the newer fields.
	[[ $1 != mainline_perf ]] || reference=mainline_perf

	set -o pipefail
	if $piped; then
		"$1" record "${options[@]}" -o - -- "${load[@]}" | tee $data | zenpmu ibs -c all --csv - >/tmp/counts || return
		$reference report -D -i - <$data
	else
		"$1" record "${options[@]}" -o $data -- "${load[@]}" && zenpmu ibs -c all --csv $data >/tmp/counts || return
		$reference report -D -i $data
	fi | grep -E '^(ic_)?[Ii]bs|(COMPRESSED2?|SAMPLE) events' && cat /tmp/counts
}

# For each sample, what perf script and we say of where and when it was taken.
scenario_context() {
	perf record -q -e ibs_op// -c 30000 --raw-samples -P --no-buildid -o /tmp/context -- ibs-workload spin 200000 &&
		perf script -i /tmp/context --ns -F pid,tid,cpu,time,period | sed 's/^/perf /' &&
		zenpmu ibs -f pid,tid,cpu,time,period /tmp/context
}

scenario_without_raw() {
	perf record -q -e ibs_op// -c 30000 --no-buildid -o /tmp/plain -- true && zenpmu ibs /tmp/plain
}
