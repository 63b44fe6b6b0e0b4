# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds the kernel and perf of $tree into cached directories laid out like a root file system.

# shellcheck source=scripts/lib/tree.sh
. "$ROOT/scripts/lib/tree.sh"
# shellcheck source=scripts/lib/config.sh
. "$ROOT/scripts/lib/config.sh"
# shellcheck source=scripts/lib/stage.sh
. "$ROOT/scripts/lib/stage.sh"

STEPS=$ROOT/scripts/package/steps
RELEASE_LIMIT=64

check_disk_space() {
	local needed_gib free_kib used_kib=0
	needed_gib=$(space_needed_gib)
	mkdir -p "$CACHE"
	free_kib=$(df -Pk "$CACHE" | awk 'NR == 2 { print $4 }')
	((free_kib < needed_gib << 20)) || return 0
	# Another run may be building there, and du fails on a file that vanishes.
	[[ ! -d $WORK ]] || used_kib=$(du -sk "$WORK" 2>/dev/null | cut -f1) || true
	((free_kib + used_kib >= needed_gib << 20)) ||
		problem "$CACHE has $((free_kib >> 20)) GiB free and this build needs $needed_gib: make room, or set ZENPMU_CACHE="
}

check_cache_path() {
	[[ $CACHE =~ ^[A-Za-z0-9/._+-]+$ ]] ||
		die "Kbuild cannot take the cache path '$CACHE'" "Set ZENPMU_CACHE= to a path of letters, digits and ._+- only."
}

# plan_build NEEDS_GROUP...: notes every problem that can be seen without compiling.
plan_build() {
	check_cache_path
	plan_stage
	compiler=${CC:-gcc}
	check_needs "$@"
	compiler_version=$($compiler --version 2>/dev/null | sed -n 1p) || problem "the compiler '$compiler' does not run"
	[[ $JOBS =~ ^[1-9][0-9]*$ ]] || problem "JOBS= takes a positive number"
	[[ -z ${NO_JEVENTS:-} ]] || problem "NO_JEVENTS would build a perf without event tables: unset it"
	read_config
	check_key_files
	check_config_tools
	check_disk_space

	local recipe
	recipe="$base_sum $compiler_version $(short_sum <"$STEPS")"
	localversion=-zenpmu$SERIES_VERSION
	[[ ${SERIES:-on} == on ]] || localversion=-stock
	# perf counts too: the release also names its package.
	localversion+=.$(cat - "$WANTED_CONFIG" <<<"$recipe $kernel_sum $perf_sum $(declare -f write_config)" | short_sum)
	kernel_root=$CACHE/kernels/$kernel_version$localversion
	perf_root=$CACHE/perf/$kernel_version-$(short_sum <<<"$recipe $perf_sum")
}

# step OBJECTS ARGUMENT...
step() {
	# The object directory is a child of the source, so all paths are relative, and ccache can serve
	# one tree with the objects of another. In its depend mode it would overlook the files that
	# .incbin names, and could pack an earlier kernel into the image.
	(cd "$STAGE" && OBJECTS=$1 LOCALVERSION=$localversion JOBS=$JOBS CC=$compiler \
		CCACHE_BASEDIR=$STAGE CCACHE_NOHASHDIR=1 CCACHE_NODEPEND=1 "$STEPS" "${@:2}")
}

write_config() {
	mkdir -p "$STAGE/$1"
	rm -f "$STAGE/$1/.config"
	if is_built_in_config; then
		# tinyconfig says no to our options too; they are to get their defaults.
		step "$1" make tinyconfig && sed -i /_AMD_ZEN/d "$STAGE/$1/.config" || return
	fi
	cat "$WANTED_CONFIG" - >>"$STAGE/$1/.config" <<<'# CONFIG_LOCALVERSION_AUTO is not set'
	step "$1" make olddefconfig
}

configure_kernel() {
	logged "configuring Linux $kernel_version" "$WORK/config.log" write_config "$1"
	check_final_config "$STAGE/$1/.config"
}

compile_kernel() {
	local objects=zenpmu-own-config release
	if is_built_in_config; then
		objects=zenpmu-$CONFIG
		# Some trees build a vendor module whatever the config, and it needs what the guest lacks.
		local -x KBUILD_MODPOST_WARN=1
	fi
	configure_kernel "$objects"
	step "$objects" make -s syncconfig
	release=$(step "$objects" make -s kernelrelease)
	[[ $release =~ ^[A-Za-z0-9._+-]{1,$RELEASE_LIMIT}$ ]] ||
		die "the kernel would be called '$release'" \
			"A release has at most $RELEASE_LIMIT letters, digits and ._+- characters: change CONFIG_LOCALVERSION."
	logged "compiling Linux $release" "$WORK/kernel.log" step "$objects" kernel
	logged "collecting the kernel's files" "$WORK/kernel-install.log" step "$objects" install-kernel "$1"
}

# Installing compiles too, and each pass of perf's Makefile takes seconds to probe the host.
compile_perf() {
	logged "compiling perf" "$WORK/perf.log" step zenpmu-perf install-perf "$1"
}

build_kernel() {
	[[ -d $kernel_root ]] || update_stage
	cached "$kernel_root" compile_kernel
}

build_perf() {
	[[ -d $perf_root ]] || update_stage
	cached "$perf_root" compile_perf
}

# release_in ROOT
release_in() {
	basename "$1"/lib/modules/*
}
