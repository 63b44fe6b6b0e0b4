# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The install record: what the machine was like before, and the step that was last begun.

RECORD_FORMAT=1
STATE=/var/lib/zenpmu
RECORD=$STATE/install
# What Kbuild allows. Files are removed by this name, so it must not lead elsewhere.
RELEASE_PATTERN='^[0-9][A-Za-z0-9._+-]{0,63}$'

declare -A record=()

# Leaves $record empty if there is none.
read_record() {
	local line key
	[[ -e $RECORD ]] || return 0
	while IFS= read -r line; do
		[[ ! $line =~ ^([a-z0-9_]+)=(.*)$ ]] || record[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
	done <"$RECORD"
	[[ ${record[format]:-$RECORD_FORMAT} == "$RECORD_FORMAT" ]] ||
		die "$RECORD has format ${record[format]}, and this zenpmu reads $RECORD_FORMAT" "Use the zenpmu that wrote it."
	for key in format step release kernel_package devel_package old_{image,entry,saved_entry,perf} perf was_pinned; do
		[[ -v record[$key] ]] || die "$RECORD is damaged: it has no $key"
	done
	[[ ${record[release]} =~ $RELEASE_PATTERN ]] || die "$RECORD is damaged: '${record[release]}' is no kernel release"
	name_release "${record[release]}"
}

name_release() {
	release=$1
	image=/boot/vmlinuz-$release
	initramfs=$(initramfs_of "$release")
}

# write_whole FILE: after a power cut, FILE is the old one or all of standard input.
write_whole() {
	mkdir -p "${1%/*}" && cat >"$1~" && sync "$1~" && mv "$1~" "$1" && sync "${1%/*}"
}

# begin_step NAME
begin_step() {
	local key
	record[format]=$RECORD_FORMAT record[step]=$1
	for key in "${!record[@]}"; do
		printf '%s=%s\n' "$key" "${record[$key]}"
	done | sort | write_whole "$RECORD"
}

# kept_perf VERSION: where its package waits for the rollback of a later install.
kept_perf() {
	echo "$STATE/zenpmu-perf-$1.$PACKAGE_SUFFIX"
}
