# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Makes RPMs, and that of the tools.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/build/tools.sh"
. "$ROOT/scripts/lib/series/mails.sh"

# build_spec NAME DIR: turns DIR/rpmbuild, which holds NAME.spec, into RPMs in DIR.
build_spec() {
	local top=$2/rpmbuild version
	version=$(rpmspec -q --srpm --qf '%{VERSION}-%{RELEASE}' "$top/$1.spec")
	printf '\n%%changelog\n* %s %s - %s\n- See CHANGELOG.md in zenpmu %s.\n' \
		"$(date -u -d "@$(project_time)" '+%a %b %d %Y')" "$PROJECT_AUTHOR" "$version" "$SERIES_VERSION" >>"$top/$1.spec"
	# The build requirements are for mock; ours were checked, also where rpm knows no package.
	logged "packaging $1" "$CACHE/logs/rpmbuild-$1.log" rpmbuild -ba --nodeps --define "_topdir $top" \
		--define "packager $PROJECT_AUTHOR" --define 'source_date_epoch_from_changelog 0' \
		--define "prebuilt $top/prebuilt" --define '_source_payload w0.ufdio' \
		--define '_binary_payload w3.zstdio' "$top/$1.spec"
	mv "$top"/RPMS/*/*.rpm "$top"/SRPMS/*.rpm "$2"
	rm -rf "$top"
}

# build_binary_rpm NAME DIR MACRO VALUE...: of the files in DIR/rpmbuild/prebuilt, by scripts/package/NAME.spec.
build_binary_rpm() {
	printf '%%global %s %s\n' "${@:3}" | cat - "$ROOT/scripts/package/$1.spec" >"$2/rpmbuild/$1.spec"
	build_spec "$1" "$2"
	# It would have no sources.
	rm "$2"/*.src.rpm
}

# package_tools_rpm ROOT RELEASE DIR
package_tools_rpm() {
	local top=$3/rpmbuild
	mkdir -p "$top/SOURCES"
	"$TOOLS_STEPS" sources | tar -C "$ROOT" -czf "$top/SOURCES/zenpmu-tools.tar.gz" --owner=0 --group=0 \
		--transform 's,^,zenpmu-tools/,S' -T -
	ln -s "$1" "$top/prebuilt"
	printf '%%global %s %s\n' tversion "$SERIES_VERSION" trelease "$2" |
		cat - "$ROOT/scripts/package/tools.spec" >"$top/zenpmu-tools.spec"
	build_spec zenpmu-tools "$3"
}

# Prints the directory of its packages.
tools_rpm() {
	local files release
	files=$(build_tools)
	release=$(tools_release)
	cached "$CACHE/packages/tools-$release-rpm" with_sums package_tools_rpm "$files" "$release"
	echo "$CACHE/packages/tools-$release-rpm"
}
