# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs the steps of scripts/package/ in a source tree. OBJECTS is a directory at the top of that tree.

. "$ROOT/scripts/lib/build/config.sh"

GENERATED_KEY=certs/signing_key.pem

# run_step kernel|perf OBJECTS ARGUMENT...
run_step() {
	# The object directory is a child of the source, so all paths are relative, and ccache can serve
	# one tree with the objects of another. In its depend mode it would overlook the files that
	# .incbin names, and could pack an earlier kernel into the image.
	env -C "${2%/*}" OBJECTS="${2##*/}" JOBS="$JOBS" CC="$CC" CCACHE_BASEDIR="${2%/*}" CCACHE_NOHASHDIR=1 \
		CCACHE_NODEPEND=1 "$ROOT/scripts/package/$1-steps" "${@:3}"
}

# kbuild OBJECTS MAKE_ARGUMENT...
kbuild() {
	run_step kernel "$1" make "${@:2}"
}

# write_tiny_config OBJECTS: tinyconfig takes a sixth of a rebuild, so its result is kept.
write_tiny_config() {
	local kept
	kept=$1/tinyconfig-$({
		echo "${ARCH:-} ${LLVM:-} ${CROSS_COMPILE:-}" && compiler_version && ld --version
		find "${1%/*}" -path "${1%/*}/zenpmu-*" -prune -o \( -name 'Kconfig*' -o -name 'tiny*.config' \) -printf '%P %s %T@\n' | sort
	} | short_sum)
	if [[ ! -e $kept ]]; then
		rm -f "$1"/tinyconfig-*
		kbuild "$1" tinyconfig && mv "$1/.config" "$kept" || return
	fi
	# It says no to our options too; they are to get their defaults.
	sed /_AMD_ZEN/d "$kept" >"$1/.config"
}

# write_config OBJECTS CONFIG_NAME SETTINGS_FILE
write_config() {
	mkdir -p "$1"
	rm -f "$1/.config"
	! is_built_in_config "$2" || write_tiny_config "$1" || return
	# Vendors sign modules in a later step of their own, and leave the key or the signing out here.
	{
		sed "s,^CONFIG_MODULE_SIG_KEY=\"\"$,CONFIG_MODULE_SIG_KEY=\"$GENERATED_KEY\"," "$3"
		printf '%s\n' '# CONFIG_LOCALVERSION_AUTO is not set' CONFIG_MODULE_SIG_ALL=y
	} | last_settings >>"$1/.config"
	kbuild "$1" olddefconfig
}

compiler_version() {
	$CC --version 2>/dev/null | sed -n 1p
}

check_cache_path() {
	[[ $CACHE =~ ^[A-Za-z0-9/._+-]+$ ]] ||
		die "Kbuild cannot take the cache path '$CACHE'" "Set ZENPMU_CACHE= to a path of letters, digits and ._+- only."
}

# check_disk_space GIB DIR: what DIR holds already counts towards it.
check_disk_space() {
	local free_kib used_kib=0
	mkdir -p "$CACHE"
	free_kib=$(df -Pk "$CACHE" | awk 'NR == 2 { print $4 }')
	((free_kib < $1 << 20)) || return 0
	# Another run may be building there, and du fails on a file that vanishes.
	[[ ! -d $2 ]] || used_kib=$(du -sk "$2" 2>/dev/null | cut -f1) || true
	((free_kib + used_kib >= $1 << 20)) ||
		problem "$CACHE has $((free_kib >> 20)) GiB free and this build needs $1: make room, or set ZENPMU_CACHE="
}
