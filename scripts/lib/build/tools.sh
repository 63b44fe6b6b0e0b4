# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The files of the package zenpmu-tools.

. "$ROOT/scripts/lib/cache.sh"

TOOLS_STEPS=$ROOT/scripts/package/tools-steps

collect_tools() {
	logged "compiling the tools" "$CACHE/logs/tools.log" env -C "$ROOT" OBJECTS="$1/objects" JOBS="$JOBS" \
		CC="$(with_ccache)" "$TOOLS_STEPS" install "$1"
	rm -r "$1/objects"
}

# The tools are keyed apart from the kernel, so that a change to one does not repack the other.
tools_release() {
	local sources
	mapfile -t sources < <("$TOOLS_STEPS" sources)
	echo "1.$({ sum_of_files "${sources[@]}" && $CC --version; } | short_sum)"
}

# Prints their root.
build_tools() {
	local built
	built=$CACHE/tools/root-$(tools_release)
	cached "$built" collect_tools
	echo "$built"
}

# with_sums COMMAND... DIR: the sums are cached too, as a source RPM takes a second to read.
with_sums() {
	"$@"
	(cd "${*: -1}" && sha256sum -- * >.sums)
}
