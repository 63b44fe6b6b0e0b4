# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The part of a version by which package managers tell the later of two builds. A checksum alone does not sort.

. "$ROOT/scripts/lib/cache.sh"

# stamp_of PRODUCT SUM: prints YYMMDDhhmmss.SUM, with the time at which PRODUCT's inputs last changed to SUM.
# Building the same thing again thus gives the same version, and going back to earlier inputs a later one.
stamp_of() (
	local home=$CACHE/stamps file time latest
	if [[ ${SOURCE_DATE_EPOCH:-} ]]; then
		date -u -d "@$SOURCE_DATE_EPOCH" "+%y%m%d%H%M%S.$2" || die "SOURCE_DATE_EPOCH= takes a number of seconds"
		return
	fi
	file=$home/$(short_sum <<<"$1")
	hold_cache_dir "$home" 2>/dev/null
	if ! grep -qsx "[0-9]*\.$2" "$file"; then
		time=$(date -u +%y%m%d%H%M%S)
		# Two builds may fall into one second, and a clock may be set back.
		latest=$(cut -d. -f1 /dev/null "$home"/* | sort -n | tail -n 1)
		((10#$time > 10#${latest:-0})) || time=$((10#$latest + 1))
		echo "$time.$2" >"$file"
	fi
	cat "$file"
)
