# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The files of the package zenpmu-tools.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/needs.sh"
. "$ROOT/scripts/lib/build/stamp.sh"

TOOLS_STEPS=$ROOT/scripts/package/tools-steps

# Prints shell code that exports the flags, hardening included, with which this distribution builds its packages.
distribution_flags() {
	if [[ $(package_manager) == apt ]]; then
		# The map of paths would make the flags differ from one checkout to the next.
		DEB_BUILD_MAINT_OPTIONS='hardening=+all reproducible=-fixfilepath,-fixdebugpath' dpkg-buildflags --export=sh
		# This spares ccache a run of the preprocessor. With rpm's -Wp, options it would never hit.
		echo export CCACHE_DEPEND=1
	elif [[ $($CC --version) == *clang* ]]; then
		rpm --define 'toolchain clang' --eval %set_build_flags
	else
		rpm --eval %set_build_flags
	fi
}

collect_tools() (
	# rpm's flags give way to those of the environment.
	unset CFLAGS CPPFLAGS LDFLAGS
	eval "$(distribution_flags)"
	# The programs are stripped, so debug information would only take time.
	export CFLAGS+=' -g0'
	logged "compiling the tools" "$CACHE/logs/tools.log" env -C "$ROOT" OBJECTS="$1/objects" JOBS="$JOBS" \
		CC="$(with_ccache)" "$TOOLS_STEPS" install "$1"
	rm -r "$1/objects"
)

# The tools are keyed apart from the kernel, so that a change to one does not repack the other.
tools_sum() {
	local sources
	mapfile -t sources < <("$TOOLS_STEPS" sources)
	{ sum_of_files "${sources[@]}" && $CC --version && distribution_flags; } | short_sum
}

tools_release() {
	stamp_of tools "$({ tools_sum && sum_of_files scripts/{lib/build/{rpm,deb}.sh,package/{tools.spec,service-steps,notes}}; } | short_sum)"
}

# Prints their root.
build_tools() {
	local built
	built=$CACHE/tools/root-$(tools_sum)
	cached "$built" collect_tools
	echo "$built"
}

# with_sums COMMAND... DIR: the sums are cached too, as a source RPM takes a second to read.
with_sums() {
	"$@"
	(cd "${*: -1}" && sha256sum -- * >.sums)
}
