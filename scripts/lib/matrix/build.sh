# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The matrix's stages that compile. They share one checkout, so that each builds only what differs.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/debian.sh"
. "$ROOT/scripts/lib/needs.sh"
. "$ROOT/scripts/lib/build/config.sh"
. "$ROOT/scripts/lib/build/kbuild.sh"
. "$ROOT/scripts/lib/matrix/checkout.sh"
. "$ROOT/scripts/lib/matrix/results.sh"
. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/tree.sh"

CHECKOUT=$CACHE/matrix/linux
DISTRIBUTION_CONFIG=${CONFIG:-}
ZEN=PERF_EVENTS_AMD_ZEN

# What each variant changes in the guest's config. Those that need a whole new build come last,
# and leave out what is large and has nothing to do with us.
VARIANTS=(
	"uncore as a module|PERF_EVENTS_AMD_UNCORE=m"
	"uncore built in|PERF_EVENTS_AMD_UNCORE=y"
	"no uncore|PERF_EVENTS_AMD_UNCORE=n"
	"event map off|${ZEN}_EVENT_MAP=n"
	"IBS off|${ZEN}_IBS=n"
	"uncore off|${ZEN}_UNCORE=n"
	"memory clocks off|${ZEN}_UMC_CLOCK=n"
	"all off|${ZEN}_EVENT_MAP=n ${ZEN}_IBS=n ${ZEN}_UNCORE=n"
	"no AMD support|CPU_SUP_INTEL=y CPU_SUP_HYGON=n CPU_SUP_AMD=n"
	"no SMP|SMP=n ACPI=n BLOCK=n TTY=n"
	"32-bit|64BIT=n ACPI=n BLOCK=n TTY=n"
)

checkout_lock=''
# The patches for the release that is checked out.
series=()

check_build_needs() {
	check_cache_path
	check_needs build matrix
	[[ -z $DISTRIBUTION_CONFIG ]] || read_config "$DISTRIBUTION_CONFIG" "$CHECKOUT" "$SCRATCH/settings"
}

enter_release() {
	if [[ -z $checkout_lock ]]; then
		hold_cache_dir "${CHECKOUT%/*}" checkout_lock
		# What a killed run may have left.
		rm -f "$CHECKOUT.index.lock"
	fi
	check_out "$1" "$CHECKOUT"
}

# plan_release COMMIT: checks it out, and fills $series with its patches, or with none on a conflict.
plan_release() {
	enter_release "$1"
	series=()
	if KERNEL=$CHECKOUT BUILD=$SCRATCH "$ROOT/scripts/export" &>"$SCRATCH/export.log"; then
		series=("$SCRATCH"/series/*.patch)
	else
		report FAILED 'the series does not apply'
		first_error "$SCRATCH/export.log" | sed 's/^/    /'
	fi
}

add_patches() {
	local file
	for file; do patch_dir "$CHECKOUT" "$file" || die "$file does not fit"; done
}

patch_release() {
	plan_release "$1"
	add_patches "${series[@]}"
}

# configure OBJECTS CONFIG [OPTION=y|m|n...]: Kconfig drops what it cannot give, without a word.
configure() {
	local setting
	read_config "$2" "$CHECKOUT" "$SCRATCH/settings"
	stop_on_problems "cannot read the config"
	for setting in "${@:3}"; do echo "CONFIG_$setting"; done >>"$SCRATCH/settings"
	write_config "$CHECKOUT/$1" "$2" "$SCRATCH/settings"
	for setting in "${@:3}"; do
		[[ $(config_value "${setting%=*}" "$CHECKOUT/$1/.config" | grep . || echo n) == "${setting#*=}" ]] ||
			die "this tree does not take CONFIG_$setting"
	done
}

# Stock sources that the series leaves alone have their own warnings at W=1. Headers always count.
our_warnings() {
	paths_in "${series[@]}" | awk 'NR == FNR { touched["../" $0]; next }
		{ split($0, place, ":") }
		tolower($0) ~ /(^|: )(warning|error):/ && (place[1] in touched || place[1] !~ /^\.\.\/.*\.[cy]$/)' - "$1"
}

# compile_drivers OBJECTS [MAKE_ARGUMENT...]: compilers and sparse only warn.
compile_drivers() {
	kbuild "$CHECKOUT/$1" -s prepare
	rm -rf "${CHECKOUT:?}/$1/$AMD"
	kbuild "$CHECKOUT/$1" W=1 "${@:2}" "$AMD/" 2>&1 | tee "$SCRATCH/output"
	our_warnings "$SCRATCH/output" >"$SCRATCH/warnings"
	[[ ! -s $SCRATCH/warnings ]] || die "there were warnings" "$(<"$SCRATCH/warnings")"
}

# With the options at their defaults, no file of ours may have been left out.
require_all_compiled() {
	local source
	while IFS= read -r source; do
		[[ -f $CHECKOUT/$1/${source%.c}.o ]] || die "$source was not compiled"
	done < <(cd "$CHECKOUT" && find "$AMD" -path '*/zen/*.c')
}

# check_drivers OBJECTS CONFIG [MAKE_ARGUMENT...]
check_drivers() {
	configure "$1" "$2"
	compile_drivers "$1" "${@:3}"
	require_all_compiled "$1"
}

# Some trees build a vendor module whatever the config, and it may lack symbols. Ours must not.
link_kernel() {
	KBUILD_MODPOST_WARN=1 kbuild "$CHECKOUT/$1" vmlinux modules 2>&1 | tee "$SCRATCH/output"
	! grep -F "[$AMD/" "$SCRATCH/output" >"$SCRATCH/warnings" ||
		die "a module of ours lacks symbols" "$(<"$SCRATCH/warnings")"
}

# build_variant OBJECTS [OPTION=y|m|n...]
build_variant() {
	configure "$1" guest "${@:2}"
	compile_drivers "$1"
	((!LINK)) || link_kernel "$1"
}

# perf_objects PATCH...: what they touch, as targets of perf's Makefile.
perf_objects() {
	paths_in "$@" | sed -nE 's,^tools/perf/(.*)\.c$,\1.o,p; s,^tools/perf/pmu-events/.*,pmu-events/pmu-events-in.o,p' |
		sort -u
}

# compile_perf_files PATCH...: with perf's own warnings, which are many. Its Makefile also warns,
# of missing libraries and of copied headers, so only what names a line counts.
compile_perf_files() {
	local out=$CHECKOUT/zenpmu-perf-${CC##* } objects
	mapfile -t objects < <(perf_objects "$@")
	((${#objects[@]})) || return 0
	mkdir -p "$out"
	rm -rf "$out"/{arch,util,pmu-events}
	CC=$(with_ccache) run_step perf "$out" make -s "${objects[@]/#/"$out"/}" 2>&1 | tee "$SCRATCH/output"
	! grep -E ':[0-9]+: warning:' "$SCRATCH/output" >"$SCRATCH/warnings" ||
		die "there were warnings" "$(<"$SCRATCH/warnings")"
}

build_prefix() {
	add_patches "$1"
	if [[ $(paths_in "$1") != tools/perf/* ]]; then
		build_variant zenpmu-gcc
	elif ((LINK)); then
		run_step perf "$CHECKOUT/zenpmu-perf" build
	else
		compile_perf_files "$1"
	fi
}

fetch_debian_config() {
	require_programs apt-get dpkg-deb xz
	open_suite ""
	unpack_debs "$1/root" linux-config-6.12 >"$1/origin"
	xz -dc "$1"/root/usr/src/linux-config-6.12/config.amd64_none_amd64.xz >"$1/config"
	rm -r "$1/root"
}

check_distribution() {
	[[ $DISTRIBUTION_CONFIG ]] || cached "$CACHE/debian-config" fetch_debian_config
	check_drivers zenpmu-distribution "${DISTRIBUTION_CONFIG:-$CACHE/debian-config/config}"
}

stage_kernel() {
	patch_release "$1"
	((${#series[@]})) || return 0
	check 'gcc and sparse' check_drivers zenpmu-gcc guest C=1
	CC=clang check clang check_drivers zenpmu-clang guest
}

stage_perf() {
	patch_release "$1"
	((${#series[@]})) || return 0
	check gcc compile_perf_files "${series[@]}"
	CC=clang check clang compile_perf_files "${series[@]}"
}

stage_prefixes() {
	local file
	plan_release "$1"
	for file in "${series[@]}"; do
		check "up to $(awk '$1 == "Zenpmu-Patch:" { print $2 }' "$file")" build_prefix "$file"
	done
}

stage_options() {
	local variant settings
	patch_release "$1"
	((${#series[@]})) || return 0
	for variant in "${VARIANTS[@]}"; do
		read -ra settings <<<"${variant#*|}"
		check "${variant%|*}" build_variant zenpmu-gcc "${settings[@]}"
	done
}

stage_distribution() {
	patch_release "$1"
	((${#series[@]})) || return 0
	check gcc check_distribution
}

stage_boot() {
	local cpu
	enter_release "$1"
	for cpu in ${CPU:-zen4 zen5 zen6}; do
		check "verify on $cpu" env KERNEL="$CHECKOUT" CONFIG=guest CPU="$cpu" RUN='zenpmu-verify kernel' "$ROOT/scripts/vm"
	done
}
