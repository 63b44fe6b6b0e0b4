# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Configures and compiles a kernel, and finds the traps in the config between the two.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/build/config.sh"
. "$ROOT/scripts/lib/build/kbuild.sh"

RELEASE_LIMIT=64
# Kconfig works these out from the compiler, the linker and pahole. Nobody chose them.
TOOLCHAIN_OPTION='^CONFIG_(AS_|(CC|LD|PAHOLE|RUSTC|TOOLS|TOOLCHAIN)_(HAS|IS|CAN|SUPPORT|NO|IMPLICIT)_|GCC[0-9]*_(NO|ASM)_'
TOOLCHAIN_OPTION+='|(CC|GCC|CLANG|LD|LLD|PAHOLE|RUSTC|BINDGEN)_(LLVM_)?VERSION)'
# A command that gets the finished config before the kernel is compiled.
when_configured=:

# check_key_files CONFIG_FILE SOURCE_DIR
check_key_files() {
	local option file
	for option in SYSTEM_TRUSTED_KEYS SYSTEM_REVOCATION_KEYS SYSTEM_BLACKLIST_HASH_LIST MODULE_SIG_KEY; do
		file=$(config_value $option "$1")
		[[ $file && $file != pkcs11:* && $option=$file != "MODULE_SIG_KEY=$GENERATED_KEY" ]] || continue
		env -C "$2" test -r "$file" || problem "CONFIG_$option names $file, which is missing: supply it, or change the option" \
			"$([[ $option != SYSTEM_TRUSTED_KEYS ]] || echo '(left empty, modules signed by the vendor are not trusted)')"
	done
}

check_config_tools() {
	local option program
	while read -r option program; do
		[[ $(config_value "$option" "$1") != y ]] || command -v "$program" >/dev/null ||
			problem "CONFIG_$option needs the program $program"
	done <<-EOF
		KERNEL_BZIP2 bzip2
		KERNEL_LZ4 lz4
		KERNEL_LZO lzop
		KERNEL_ZSTD zstd
		MODULE_COMPRESS_ZSTD zstd
	EOF
}

# check_dropped_options CONFIG_NAME SETTINGS_FILE CONFIG_FILE: olddefconfig drops them without a word.
check_dropped_options() {
	local line list=$3.dropped
	grep '^CONFIG_' "$2" | grep -vE "$TOOLCHAIN_OPTION|=n$|^CONFIG_(LOCALVERSION_AUTO=|MODULE_SIG_KEY=\"\")" |
		grep -vxFf "$3" >"$list" || true
	if is_built_in_config "$1"; then
		while read -r line; do problem "this tree does not take $line"; done <"$list"
	elif [[ -s $list ]]; then
		say "this tree and compiler drop or change $(wc -l <"$list") options of $1; see $list"
		sed 's/^/  /; 10q' "$list" >&2
	fi
	! grep -q '^CONFIG_DEBUG_INFO_BTF=' "$list" ||
		problem "CONFIG_DEBUG_INFO_BTF was dropped, and BPF tools need it. It takes debug information and a recent pahole"
}

describe_signing() {
	local key
	[[ $(config_value MODULE_SIG "$1") ]] || return 0
	key=$(config_value MODULE_SIG_KEY "$1")
	[[ $key != "$GENERATED_KEY" ]] || key="a key that the build generates. To use your own, name it in CONFIG_MODULE_SIG_KEY"
	say "the modules are signed with $key"
}

# configure_kernel OBJECTS CONFIG_NAME SETTINGS_FILE: prints the release. The logs go beside the source.
configure_kernel() {
	local config=$1/.config log=${1%/*/*}/config.log option release needed_gib=10
	logged "configuring Linux" "$log" write_config "$@"
	check_dropped_options "$2" "$3" "$config"
	sed -nE 's/^# (\w+_AMD_ZEN\w+) is not set/zenpmu: the config turns \1 off/p' "$config" >&2
	for option in X86_64 PERF_EVENTS CPU_SUP_AMD PERF_EVENTS_AMD_UNCORE; do
		[[ $(config_value $option "$config") ]] || problem "it does not set CONFIG_$option"
	done
	check_key_files "$config" "${1%/*}"
	check_config_tools "$config"
	[[ -z $(config_value DEBUG_INFO "$config") ]] || needed_gib=35
	is_built_in_config "$2" || check_disk_space $needed_gib "${1%/*}"
	kbuild "$1" -s syncconfig >&2
	release=$(kbuild "$1" -s kernelrelease)
	[[ $release =~ ^[A-Za-z0-9._+~-]{1,$RELEASE_LIMIT}$ ]] ||
		problem "the kernel would be called '$release', and a release has at most $RELEASE_LIMIT letters, digits" \
			"and ._+~- characters: change CONFIG_LOCALVERSION"
	stop_on_problems "the kernel config is not usable; nothing was compiled"
	describe_signing "$config"
	echo "$release"
}

# compile_kernel OBJECTS CONFIG_NAME SETTINGS_FILE DESTINATION
compile_kernel() {
	local release logs=${1%/*/*}
	# Some trees build a vendor module whatever the config, and it needs what the guest lacks.
	! is_built_in_config "$2" || local -x KBUILD_MODPOST_WARN=1
	release=$(configure_kernel "${@:1:3}")
	"$when_configured" "$1/.config" >/dev/null
	logged "compiling Linux $release" "$logs/kernel.log" kbuild "$1"
	logged "collecting the kernel's files" "$logs/kernel-install.log" run_step kernel "$1" install "$4"
}

# release_in ROOT
release_in() {
	basename "$1"/lib/modules/*
}
