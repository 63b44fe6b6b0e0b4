# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The mail that goes before an exported series.

. "$ROOT/scripts/lib/series/choice.sh"
. "$ROOT/scripts/lib/series/files.sh"
. "$ROOT/scripts/lib/series/mails.sh"
. "$ROOT/scripts/lib/series/series.sh"
. "$ROOT/scripts/lib/series/tree.sh"

# diffstat PATCH_FILE...: git's own would list a file once for each patch that hooks it.
diffstat() {
	plain_git apply --numstat "$@" | sort -k3 | awk '
		!($3 in added) { path[++files] = $3; if (length($3) > width) width = length($3) }
		{ added[$3] += $1; removed[$3] += $2; all_added += $1; all_removed += $2 }
		END {
			for (i = 1; i <= files; i++)
				printf " %-" width "s | %4d %s\n", path[i], added[path[i]] + removed[path[i]],
					(added[path[i]] ? "+" : "") (removed[path[i]] ? "-" : "")
			printf " %d files changed, %d insertions(+), %d deletions(-)\n", files, all_added, all_removed
		}'
}

# cover_letter PATCH_DIR AUTHOR DATE
cover_letter() {
	local name
	mail_header 0 "perf: Backport the performance monitoring of AMD Zen 4, 5 and 6" "$2" "$3"
	printf '\nThis is zenpmu %s for Linux %s.\n\n' "$SERIES_VERSION" "${kernel_version:-6.6.y}"
	cat "$ROOT/patches/cover-letter"
	printf '\n%s (%d):\n' "${2% <*}" ${#chosen[@]}
	for name in "${chosen[@]}"; do echo "  ${subject_of[$name]}"; done
	echo
	((${#chosen[@]} == 0)) || diffstat "$1"/*.patch
}
