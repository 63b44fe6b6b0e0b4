# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The part of a version by which package managers tell the later of two builds. A checksum alone does not sort.

. "$ROOT/scripts/lib/cache.sh"

# next_stamp_time DIR: two builds may fall into one second, and a clock may be set back.
next_stamp_time() {
	{ date -u +%y%m%d%H%M%S && awk -F. '{ printf "%.0f\n", $1 + 1 }' /dev/null "$1"/*; } | sort -n | tail -n 1
}

# stamp_of PRODUCT SUM: prints YYMMDDhhmmss.SUM, with the time at which PRODUCT's inputs last changed to SUM
# in this copy of the project. The same build thus gets the same version, and going back to earlier inputs a later one.
stamp_of() (
	local home=$CACHE/stamps file stamp=''
	if [[ ${SOURCE_DATE_EPOCH:-} ]]; then
		date -u -d "@$SOURCE_DATE_EPOCH" "+%y%m%d%H%M%S.$2" || die "SOURCE_DATE_EPOCH= takes a number of seconds"
		return
	fi
	file=$home/$(short_sum <<<"$ROOT $1")
	hold_cache_dir "$home" 2>/dev/null
	if ! grep -qsx "[0-9]*\.$2" "$file"; then
		# A new copy of the project shares the builds of the others.
		[[ -e $file ]] || stamp=$(sed -n "/\.$2$/p" /dev/null "$home"/* | sort | tail -n 1)
		stamp=${stamp:-$(next_stamp_time "$home").$2}
		echo "$stamp" >"$file"
	fi
	cat "$file"
)
