# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads CONFIG= into $WANTED_CONFIG, and finds the traps in it before anything is compiled.

WANTED_CONFIG=$SCRATCH/config
# Distribution configs have about 300 KiB.
CONFIG_LIMIT_BYTES=$((16 << 20))
SETTING='^(CONFIG_\w+=.*|# CONFIG_\w+ is not set)$'
GENERATED_KEY=certs/signing_key.pem

running_config() {
	local file
	for file in "/boot/config-$(uname -r)" "/lib/modules/$(uname -r)/config" /proc/config.gz; do
		[[ ! -r $file ]] || break
	done
	echo "$file"
}

# The built-in configs are fragments on top of tinyconfig.
is_built_in_config() {
	[[ $CONFIG == guest || $CONFIG == guest-debug || $CONFIG == guest-server ]]
}

# Stock code does not call this there. Some trees do, whatever the config.
uevents_need_network() {
	grep -qs kfree_skb "$tree/lib/kobject_uevent.c"
}

# Prints the settings of the built-in $CONFIG. Where two fragments set an option, the later one wins.
merge_fragments() {
	local fragments=("$ROOT/scripts/configs/guest.config") rename=''
	! uevents_need_network || fragments+=("$ROOT/scripts/configs/guest-net.config")
	[[ $CONFIG == guest ]] || fragments+=("$ROOT/scripts/configs/$CONFIG.config")
	# Early 6.6 releases know the switch for all mitigations by its older name.
	grep -qs 'config CPU_MITIGATIONS' "$tree/arch/x86/Kconfig" || rename=s/CPU_MITIGATIONS/SPECULATION_MITIGATIONS/
	grep -hE "$SETTING" "${fragments[@]}" | sed "$rename" | tac | awk 'match($0, /CONFIG_[A-Za-z0-9_]+/) &&
		!seen[substr($0, RSTART, RLENGTH)]++' | tac
}

read_config() {
	local file damaged
	: >"$WANTED_CONFIG"
	if [[ -z ${CONFIG:-} && ${KERNEL:-} ]]; then
		CONFIG=$(running_config)
	fi
	CONFIG=${CONFIG:-guest}
	file=${CONFIG/#\~\//$HOME/}
	if is_built_in_config; then
		file=$SCRATCH/fragments
		merge_fragments >"$file"
	fi
	if [[ ! -r $file || -d $file ]]; then
		problem "cannot read the kernel config $file: give CONFIG= a file, or 'guest'"
		return
	fi
	if ! zcat -f <"$file" | head -c $CONFIG_LIMIT_BYTES >"$SCRATCH/config-text" ||
		(($(wc -c <"$SCRATCH/config-text") == CONFIG_LIMIT_BYTES)); then
		problem "$file is a damaged gzip file, or has $((CONFIG_LIMIT_BYTES >> 20)) MiB or more"
		return
	fi
	sed -E '1s/^\xef\xbb\xbf//; s/\r/\n/g' "$SCRATCH/config-text" | sed -E 's/^\s+|\s+$//g' >"$SCRATCH/config-lines"
	grep -aE "$SETTING" "$SCRATCH/config-lines" >"$WANTED_CONFIG" || true
	# Kconfig would pass over a damaged setting, and use the default.
	if damaged=$(grep -aE '^CONFIG_|^#.*CONFIG_.*is.+not.+set$' "$SCRATCH/config-lines" | grep -avE "$SETTING"); then
		problem "$file has a line that is not a valid setting: ${damaged%%$'\n'*}"
	fi
	if [[ ! -s $WANTED_CONFIG ]]; then
		problem "$file has no CONFIG_ lines: it must be a kernel config in ASCII or UTF-8, plain or gzipped"
	elif ! is_built_in_config; then
		check_required_options "$WANTED_CONFIG" "$file"
	fi
}

# config_value OPTION [FILE]
config_value() {
	sed -nE "s/^CONFIG_$1=\"?([^\"]*)\"?$/\1/p" "${2:-$WANTED_CONFIG}" | tail -n 1
}

# check_required_options FILE ITS_NAME
check_required_options() {
	local option
	for option in X86_64 PERF_EVENTS CPU_SUP_AMD; do
		[[ $(config_value $option "$1") ]] || problem "$2 does not set CONFIG_$option"
	done
}

check_key_files() {
	local option files file
	for option in SYSTEM_TRUSTED_KEYS SYSTEM_REVOCATION_KEYS SYSTEM_BLACKLIST_HASH_LIST MODULE_SIG_KEY; do
		file=$(config_value $option)
		[[ $file && $file != pkcs11:* && $option=$file != "MODULE_SIG_KEY=$GENERATED_KEY" ]] || continue
		files=$tree/$file
		[[ $file != /* ]] || files=$file
		[[ -r $files ]] || problem "CONFIG_$option names $file, which is missing: supply it, or change the option" \
			"$([[ $option != SYSTEM_TRUSTED_KEYS ]] || echo '(left empty, modules signed by the vendor are not trusted)')"
	done
}

check_config_tools() {
	local option program
	while read -r option program; do
		[[ $(config_value "$option") != y ]] || command -v "$program" >/dev/null ||
			problem "CONFIG_$option needs the program $program"
	done <<-EOF
		DEBUG_INFO_BTF pahole
		KERNEL_BZIP2 bzip2
		KERNEL_LZ4 lz4
		KERNEL_LZO lzop
		KERNEL_ZSTD zstd
		MODULE_COMPRESS_ZSTD zstd
	EOF
}

# Of sources, objects and packages together.
space_needed_gib() {
	if is_built_in_config; then
		echo 4
	elif [[ $(config_value DEBUG_INFO) ]]; then
		echo 35
	else
		echo 10
	fi
}

# check_final_config FILE: olddefconfig drops what the tree does not know, without a word.
check_final_config() {
	local line lost
	grep '^CONFIG_' "$WANTED_CONFIG" | grep -vxFf "$1" >"$SCRATCH/lost" || true
	lost=$(wc -l <"$SCRATCH/lost")
	if is_built_in_config; then
		while read -r line; do problem "this tree does not take $line"; done <"$SCRATCH/lost"
	elif ((lost)); then
		/usr/bin/python3 "$tree/scripts/diffconfig" "$WANTED_CONFIG" "$1" >"$WORK/config.diff"
		say "this tree and compiler drop or change $lost options of $CONFIG; see $WORK/config.diff"
		sed 's/^/  /; 10q' "$SCRATCH/lost" >&2
		! grep -q '^CONFIG_DEBUG_INFO_BTF=' "$SCRATCH/lost" ||
			problem "CONFIG_DEBUG_INFO_BTF was dropped, and BPF tools need it: is pahole too old?"
	fi
	sed -nE 's/^# (\w+_AMD_ZEN\w+) is not set/zenpmu: the config turns \1 off/p' "$1" >&2
	check_required_options "$1" "the resulting config"
	[[ $(config_value PERF_EVENTS_AMD_UNCORE "$1") ]] ||
		problem "the resulting config does not set CONFIG_PERF_EVENTS_AMD_UNCORE"
	stop_on_problems "the kernel config is not usable"
}
