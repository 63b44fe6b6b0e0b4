# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The install record: what the machine was like before, and the step that was last begun. The record
# of an earlier install waits beside it, for when the later one has been rolled back.

RECORD_FORMAT=1
STATE=/var/lib/zenpmu
INSTALL_RECORD=$STATE/install
# Files are removed by this name, so it must not lead elsewhere.
RELEASE_PATTERN='^[0-9][A-Za-z0-9._+~-]{0,63}$'

# Shared. It is empty if nothing is installed.
declare -A record=()

read_install_record() {
	local line key
	[[ -e $INSTALL_RECORD ]] || return 0
	while IFS= read -r line; do
		[[ ! $line =~ ^([a-z0-9_]+)=(.*)$ ]] || record[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
	done <"$INSTALL_RECORD"
	[[ ${record[format]:-$RECORD_FORMAT} == "$RECORD_FORMAT" ]] ||
		die "$INSTALL_RECORD has format ${record[format]}, and this zenpmu reads $RECORD_FORMAT" "Use the zenpmu that wrote it."
	for key in format step release kernel_package devel_package old_{image,entry,saved_entry,perf} perf was_pinned; do
		[[ -v record[$key] ]] || die "$INSTALL_RECORD is damaged: it has no $key"
	done
	[[ ${record[release]} =~ $RELEASE_PATTERN ]] || die "$INSTALL_RECORD is damaged: '${record[release]}' is no kernel release"
	[[ ${record[earlier]:-0} =~ ^[0-9]+$ ]] || die "$INSTALL_RECORD is damaged: '${record[earlier]}' is no number"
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
	done | sort | write_whole "$INSTALL_RECORD"
}

# Empties $record for a new install.
push_record() {
	local number=$((${record[earlier]:-0} + 1))
	((${#record[@]})) || return 0
	write_whole "$INSTALL_RECORD.$number" <"$INSTALL_RECORD"
	record=([earlier]=$number)
}

pop_record() {
	rm -f "$INSTALL_RECORD~" "$INSTALL_RECORD.$((${record[earlier]:-0} + 1))"{,\~}
	if [[ -e $INSTALL_RECORD.${record[earlier]:-} ]]; then
		mv "$INSTALL_RECORD.${record[earlier]}" "$INSTALL_RECORD"
	else
		rm -f "$INSTALL_RECORD"
		rmdir --ignore-fail-on-non-empty "$STATE"
	fi
}
