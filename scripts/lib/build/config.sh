# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads CONFIG= as users save it. What the settings mean is left to Kconfig.

# Distribution configs have about 300 KiB.
CONFIG_LIMIT_BYTES=$((16 << 20))
SETTING='^(CONFIG_\w+=.*|# CONFIG_\w+ is not set)$'

# Prints CONFIG=, or its default.
config_name() {
	local file=guest
	if [[ ${KERNEL:-} ]]; then
		for file in "/boot/config-$(uname -r)" "/lib/modules/$(uname -r)/config" /proc/config.gz; do
			[[ ! -r $file ]] || break
		done
	fi
	echo "${CONFIG:-$file}"
}

# The built-in configs are fragments on top of tinyconfig.
is_built_in_config() {
	[[ $1 == guest || $1 == guest-debug || $1 == guest-server ]]
}

# merge_fragments NAME SOURCE_DIR
merge_fragments() {
	local fragments=("$ROOT/scripts/configs/guest.config") rename=''
	# Stock code does not call this there. Some trees do, whatever the config.
	! grep -qs kfree_skb "$2/lib/kobject_uevent.c" || fragments+=("$ROOT/scripts/configs/guest-net.config")
	[[ ! -e $2/Makefile.rhelver ]] || fragments+=("$ROOT/scripts/configs/guest-enterprise.config")
	[[ $1 == guest ]] || fragments+=("$ROOT/scripts/configs/$1.config")
	# Early 6.6 releases know the switch for all mitigations by its older name.
	grep -qs 'config CPU_MITIGATIONS' "$2/arch/x86/Kconfig" || rename='s/CPU_MITIGATIONS/SPECULATION_MITIGATIONS/;'
	compgen -G "$2/drivers/platform/x86/amd*/hsmp*" >/dev/null || rename+='/AMD_HSMP/d;'
	# Later trees have two HSMP drivers, and count resctrl among the file systems.
	! grep -qs 'config AMD_HSMP_PLAT' "$2/drivers/platform/x86/amd/hsmp/Kconfig" || rename+='s/AMD_HSMP=/AMD_HSMP_PLAT=/;'
	[[ ! -d $2/fs/resctrl ]] || rename+='s/^CONFIG_X86_CPU_RESCTRL=y/CONFIG_MISC_FILESYSTEMS=y\n&/'
	grep -hE "$SETTING" "${fragments[@]}" | sed "$rename" | last_settings
}

# Of the settings on standard input, the last for each option.
last_settings() {
	tac | awk 'match($0, /CONFIG_[A-Za-z0-9_]+/) && !seen[substr($0, RSTART, RLENGTH)]++' | tac
}

# read_config NAME SOURCE_DIR OUTPUT: one setting on each line.
read_config() {
	local file damaged
	: >"$3"
	if is_built_in_config "$1"; then
		merge_fragments "$1" "$2" >"$3"
		return
	fi
	file=$(expand_home "$1")
	if [[ ! -r $file || -d $file ]]; then
		problem "cannot read the kernel config $file: give CONFIG= a file, or 'guest'"
		return
	fi
	# Ends early: only at the limit, which is an error either way.
	if ! zcat -f <"$file" | head -c $CONFIG_LIMIT_BYTES >"$SCRATCH/config-text" ||
		(($(wc -c <"$SCRATCH/config-text") == CONFIG_LIMIT_BYTES)); then
		problem "$file is a damaged gzip file, or has $((CONFIG_LIMIT_BYTES >> 20)) MiB or more"
		return
	fi
	# Kconfig takes a note after "is not set" only up to Linux 6.7.
	sed -E '1s/^\xef\xbb\xbf//; s/\r/\n/g' "$SCRATCH/config-text" |
		sed -E 's/^\s+|\s+$//g; s/^(# CONFIG_\w+ is not set|CONFIG_\w+=\w+)\s+#.*/\1/' >"$SCRATCH/config-lines"
	{ grep -aE "$SETTING" "$SCRATCH/config-lines" || true; } | last_settings >"$3"
	# Kconfig would pass over a damaged setting, and use the default.
	if damaged=$(grep -aE '^CONFIG_|^#.*CONFIG_.*is.+not.+set$' "$SCRATCH/config-lines" | grep -avE "$SETTING"); then
		problem "$file has a line that is not a valid setting: ${damaged%%$'\n'*}"
	fi
	[[ -s $3 ]] || problem "$file has no CONFIG_ lines: it must be a kernel config in ASCII or UTF-8, plain or gzipped"
}

# config_value OPTION FILE: of a config that Kconfig wrote.
config_value() {
	sed -nE "s/^CONFIG_$1=\"?([^\"]*)\"?$/\1/p" "$2"
}
