# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The matrix's stages that compile. They share one checkout, so that each builds only what differs.

STAGE=$CACHE/matrix/linux
localversion=-matrix
compiler=gcc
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
	"all off|${ZEN}_EVENT_MAP=n ${ZEN}_IBS=n ${ZEN}_UNCORE=n"
	"no AMD support|CPU_SUP_INTEL=y CPU_SUP_HYGON=n CPU_SUP_AMD=n"
	"no SMP|SMP=n ACPI=n BLOCK=n TTY=n"
	"32-bit|64BIT=n ACPI=n BLOCK=n TTY=n"
)

check_build_needs() {
	check_cache_path
	check_needs build matrix
	[[ -z $DISTRIBUTION_CONFIG ]] || CONFIG=$DISTRIBUTION_CONFIG read_config
}

enter_release() {
	if [[ -z ${stage_lock:-} ]]; then
		hold_cache_dir "${STAGE%/*}"
		stage_lock=$held
		# What a killed run may have left.
		rm -f "$STAGE.index.lock"
	fi
	check_out "$1" "$STAGE"
}

# plan_release COMMIT: checks it out, and fills $series with its patches, or with none on a conflict.
plan_release() {
	enter_release "$1"
	series=()
	if KERNEL=$STAGE BUILD=$SCRATCH "$ROOT/scripts/export" &>"$SCRATCH/export.log"; then
		series=("$SCRATCH"/series/*.patch)
	else
		report FAILED 'the series does not apply'
		first_error "$SCRATCH/export.log" | sed 's/^/    /'
	fi
}

add_patches() {
	local file
	for file; do GIT_DIR=/dev/null git -C "$STAGE" apply --whitespace=nowarn "$file"; done
}

patch_release() {
	plan_release "$1"
	add_patches "${series[@]}"
}

# configure OBJECTS CONFIG [OPTION=y|m|n...]: Kconfig drops what it cannot give, without a word.
configure() {
	local CONFIG=$2 tree=$STAGE setting
	read_config
	stop_on_problems "cannot read the config"
	for setting in "${@:3}"; do
		sed -i "/\<CONFIG_${setting%=*}\>/d" "$WANTED_CONFIG"
		echo "CONFIG_$setting" >>"$WANTED_CONFIG"
	done
	write_config "$1"
	for setting in "${@:3}"; do
		[[ $(config_value "${setting%=*}" "$STAGE/$1/.config" | grep . || echo n) == "${setting#*=}" ]] ||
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
	step "$1" make -s prepare
	rm -rf "${STAGE:?}/$1/$AMD"
	step "$1" make W=1 "${@:2}" "$AMD/" 2>&1 | tee "$SCRATCH/output"
	our_warnings "$SCRATCH/output" >"$SCRATCH/warnings"
	[[ ! -s $SCRATCH/warnings ]] || die "there were warnings" "$(<"$SCRATCH/warnings")"
}

# With the options at their defaults, no file of ours may have been left out.
require_all_compiled() {
	local source
	while IFS= read -r source; do
		[[ -f $STAGE/$1/${source%.c}.o ]] || die "$source was not compiled"
	done < <(cd "$STAGE" && find "$AMD" -path '*/zen/*.c')
}

# check_drivers OBJECTS CONFIG [MAKE_ARGUMENT...]
check_drivers() {
	configure "$1" "$2"
	compile_drivers "$1" "${@:3}"
	require_all_compiled "$1"
}

# Some trees build a vendor module whatever the config, and it may lack symbols. Ours must not.
link_kernel() {
	KBUILD_MODPOST_WARN=1 step "$1" make vmlinux modules 2>&1 | tee "$SCRATCH/output"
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

perf_make() {
	make -s -C "$STAGE/tools/perf" O="$1" JOBS="$JOBS" CC="$(with_ccache "$compiler")" PYTHON=/usr/bin/python3 \
		WERROR=0 NO_LIBPYTHON=1 NO_LIBPERL=1 NO_LIBBPF=1 NO_JVMTI=1 NO_LIBUNWIND=1 "${@:2}"
}

# compile_perf_files PATCH...: with perf's own warnings, which are many. Its Makefile also warns,
# of missing libraries and of copied headers, so only what names a line counts.
compile_perf_files() {
	local out=$STAGE/zenpmu-perf-$compiler objects
	mapfile -t objects < <(perf_objects "$@")
	((${#objects[@]})) || return 0
	mkdir -p "$out"
	rm -rf "$out"/{arch,util,pmu-events}
	perf_make "$out" "${objects[@]/#/"$out"/}" 2>&1 | tee "$SCRATCH/output"
	! grep -E ':[0-9]+: warning:' "$SCRATCH/output" >"$SCRATCH/warnings" ||
		die "there were warnings" "$(<"$SCRATCH/warnings")"
}

build_prefix() {
	add_patches "$1"
	if [[ $(paths_in "$1") != tools/perf/* ]]; then
		build_variant zenpmu-gcc
	elif ((LINK)); then
		step zenpmu-perf perf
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
	compiler=clang check clang check_drivers zenpmu-clang guest
}

stage_perf() {
	patch_release "$1"
	((${#series[@]})) || return 0
	check gcc compile_perf_files "${series[@]}"
	compiler=clang check clang compile_perf_files "${series[@]}"
}

stage_prefixes() {
	local file
	plan_release "$1"
	for file in "${series[@]}"; do
		check "up to $(recorded_name "$file")" build_prefix "$file"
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
		check "verify on $cpu" env KERNEL="$STAGE" CONFIG=guest CPU="$cpu" RUN=zenpmu-verify "$ROOT/scripts/vm"
	done
}
