# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Which of perf's optional parts a build gets. scripts/package/perf-steps has their flags, and
# scripts/configs/needs their packages, in the groups perf-PART.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/needs.sh"
. "$ROOT/scripts/lib/build/config.sh"
. "$ROOT/scripts/lib/build/kbuild.sh"

# Without it, perf would take its types from the running kernel.
BPF_TYPES=tools/perf/util/bpf_skel/vmlinux/vmlinux.h

# By part: its line in 'perf version --build-options', if it has one, and what it gives.
declare -A PERF_PARTS=(
	[bpf]='bpf|BPF, for stat --bpf-counters, record --off-cpu and lock contention'
	[ctf]='|conversion to the Common Trace Format'
	[debuginfod]='debuginfod|symbols from debuginfod servers'
	[demangle]='|readable names of C++ functions'
	[java]='|the agent for Java programs'
	[manual]='|all manual pages'
	[perl]='libperl|Perl scripts'
	[pfm]='libpfm4|the event names of libpfm4'
	[python]='libpython|Python scripts'
	[sdt]='|static probes in perf itself'
)

# perf_build CONFIG_NAME: prints PERF_BUILD=, or its default.
perf_build() {
	local usual=full
	! is_built_in_config "$1" || usual=lean
	[[ ${PERF_BUILD:-$usual} =~ ^(full|lean)$ ]] || die "PERF_BUILD= takes full or lean"
	echo "${PERF_BUILD:-$usual}"
}

# available_perf_parts SOURCE_DIR: prints them, and says what the others would take.
available_perf_parts() {
	local part missing
	for part in $(printf '%s\n' "${!PERF_PARTS[@]}" | sort); do
		missing=$(missing_packages "perf-$part" | paste -sd' ')
		if [[ $missing ]]; then
			warn "perf will lack ${PERF_PARTS[$part]#*|}. That takes $missing, which 'make setup' installs"
		elif [[ $part == bpf && ! -e $1/$BPF_TYPES ]]; then
			warn "perf will lack ${PERF_PARTS[$part]#*|}. This tree has no $BPF_TYPES"
		else
			echo "$part"
		fi
	done | paste -sd' '
}

# perf_build_options ROOT: prints "NAME on|OFF".
perf_build_options() {
	"$1/usr/lib/zenpmu/bin/perf" version --build-options | sed -nE 's/^ *(\S+): \[ *(\w+) *\].*/\1 \2/p'
}

# compile_perf OBJECTS "PART..." DESTINATION. Installing compiles too, and each pass of perf's Makefile
# takes seconds to probe the host.
compile_perf() {
	local part log=${1%/*/*}/perf.log
	PERF_PARTS_ON=$2 logged "compiling perf" "$log" run_step perf "$1" install "$3"
	perf_build_options "$3" >"$SCRATCH/build-options"
	for part in $2; do
		! grep -qx "${PERF_PARTS[$part]%|*} OFF" "$SCRATCH/build-options" ||
			warn "perf lacks ${PERF_PARTS[$part]#*|}, although its packages are installed; see $log"
	done
}
