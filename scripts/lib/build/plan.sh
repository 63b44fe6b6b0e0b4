# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds the kernel and perf of $tree into cached directories laid out like a root file system.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/needs.sh"
. "$ROOT/scripts/lib/build/config.sh"
. "$ROOT/scripts/lib/build/kbuild.sh"
. "$ROOT/scripts/lib/build/kernel.sh"
. "$ROOT/scripts/lib/build/perf.sh"
. "$ROOT/scripts/lib/build/stage.sh"
. "$ROOT/scripts/lib/build/stamp.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# shellcheck disable=SC2034 # shared, once plan_build has run
{
	WANTED_CONFIG=$SCRATCH/config
	perf_parts=''
	kernel_root=''
	perf_root=''
}

# plan_build NEEDS_GROUP...: notes every problem that can be seen without Kconfig. It gives CONFIG its
# default, and exports LOCALVERSION, our part of the release.
plan_build() {
	local compiler perf_inputs kind sum product=kernel
	check_cache_path
	plan_stage
	check_needs "$@"
	compiler=$(compiler_version) || problem "the compiler '$CC' does not run"
	[[ $JOBS =~ ^[1-9][0-9]*$ ]] || problem "JOBS= takes a positive number"
	[[ -z ${NO_JEVENTS:-} ]] || problem "NO_JEVENTS would build a perf without event tables: unset it"
	CONFIG=$(config_name)
	read_config "$CONFIG" "$tree" "$WANTED_CONFIG"
	check_disk_space 4 "$work"
	kind=$(perf_build "$CONFIG")
	[[ $kind == lean ]] || perf_parts=$(available_perf_parts "$tree")

	perf_inputs="$compiler $(source_sum perf) $perf_parts"
	export LOCALVERSION=-zenpmu$SERIES_VERSION
	[[ ${SERIES:-on} == on ]] || LOCALVERSION=-stock
	# perf counts too: the release also names its package.
	sum=$(cat - "$WANTED_CONFIG" <<<"$perf_inputs $(source_sum kernel) $(sum_of_files scripts/package/{kernel,perf}-steps)" | short_sum)
	# Tests take turns among the emulator's kernels, and must not make each other's builds stale.
	! is_built_in_config "$CONFIG" || product="$tree $CONFIG $LOCALVERSION $kind $CC ${FEATURES:-}"
	LOCALVERSION+=.$(stamp_of "$product" "$sum")
	kernel_root=$CACHE/kernels/$kernel_version$LOCALVERSION-$(sum_of_files scripts/{package/kernel-steps,lib/build/kbuild.sh})
	perf_root=$CACHE/perf/$kernel_version-$(short_sum <<<"$perf_inputs")-$(sum_of_files scripts/package/perf-steps)
}

kernel_objects() {
	if is_built_in_config "$CONFIG"; then echo "$stage/zenpmu-$CONFIG"; else echo "$stage/zenpmu-own-config"; fi
}

build_kernel() {
	[[ -d $kernel_root ]] || update_stage
	cached "$kernel_root" compile_kernel "$(kernel_objects)" "$CONFIG" "$WANTED_CONFIG"
}

# perf's Makefile remembers what the host had, so each choice of parts has its own objects.
build_perf() {
	[[ -d $perf_root ]] || update_stage
	cached "$perf_root" compile_perf "$stage/zenpmu-perf${perf_parts:+-$(short_sum <<<"$perf_parts")}" "$perf_parts"
}
