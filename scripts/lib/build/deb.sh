# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Makes debs, and that of the tools.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/build/tools.sh"
. "$ROOT/scripts/lib/series/mails.sh"

# libraries_of ROOT: the packages that the programs in it link against, as a Depends value.
libraries_of() {
	local file magic programs=()
	while IFS= read -r file; do
		read -rN4 magic <"$file" || continue
		[[ $magic != $'\x7fELF' ]] || programs+=("$file")
	done < <(find "$1" -type f -perm -u+x)
	# dpkg-shlibdeps expects the layout of a Debian source package.
	install -D /dev/null "$SCRATCH/debian/control"
	mkdir -p "$1/DEBIAN"
	env -C "$SCRATCH" dpkg-shlibdeps --warnings=0 -O "${programs[@]}" | sed -n 's/^shlibs:Depends=//p' | grep . ||
		die "cannot tell which packages hold the libraries that $1 needs" \
			"Build against the distribution's libraries, not those of /usr/local or LD_LIBRARY_PATH."
}

# add_documents ROOT NAME VERSION: what Debian's policy asks of each package.
add_documents() {
	local home=$1/usr/share/doc/$2 changelog=changelog.Debian.gz overrides
	[[ $3 == *-* ]] || changelog=changelog.gz
	install -Dm644 -t "$home" "$ROOT/scripts/package/notes/copyright"
	printf '%s (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md in zenpmu %s.\n\n -- %s  %s\n' \
		"$2" "$3" "$SERIES_VERSION" "$PROJECT_AUTHOR" "$(date -uR -d "@$(project_time)")" | gzip -9n >"$home/$changelog"
	# A kernel's packages have its release in their names.
	overrides=$ROOT/scripts/package/notes/$(sed -E 's/-[0-9].*-dbg$/-dbg/; s/-[0-9].*//' <<<"$2").lintian
	[[ ! -e $overrides ]] || install -Dm644 "$overrides" "$1/usr/share/lintian/overrides/$2"
}

# build_deb ROOT NAME VERSION: turns ROOT into a deb beside it. More control fields come on standard input.
build_deb() {
	local size_kib
	add_documents "$@"
	size_kib=$(du -skl --apparent-size "$1" | cut -f1)
	mkdir -p "$1/DEBIAN"
	(cd "$1" && find . -path ./DEBIAN -prune -o -type f -printf '%P\0' | sort -z | xargs -0 md5sum -- >DEBIAN/md5sums)
	# A set-group-ID bit, as a shared cache passes it down, is an error to dpkg-deb.
	chmod g-s "$1/DEBIAN"
	{
		printf '%s: %s\n' Package "$2" Version "$3" Architecture amd64 Maintainer "$PROJECT_AUTHOR" \
			Section kernel Priority optional Installed-Size "$size_kib"
		cat
	} >"$1/DEBIAN/control"
	# Debian 11 and older cannot read zstd, and xz is several times slower.
	logged "packaging $2" "$CACHE/logs/$2.log" dpkg-deb --root-owner-group -Zgzip -z6 --build "$1" "${1%/*}"
	rm -rf "$1"
}

# package_perf_deb ROOT VERSION DIR
package_perf_deb() {
	local libraries
	cp -al "$1" "$3/perf"
	[[ ! -d $3/perf/usr/share/man ]] || gzip -9nf "$3"/perf/usr/share/man/man*/*
	libraries=$(libraries_of "$3/perf")
	build_deb "$3/perf" zenpmu-perf "$2" <<-EOF
		Depends: $libraries
		Description: perf tool with AMD Zen support from zenpmu
		 perf, its scripts, tests and manual, as zenpmu-perf.
		 The distribution's perf stays.
	EOF
}

# package_tools_deb ROOT RELEASE DIR
package_tools_deb() {
	local libraries
	cp -al "$1" "$3/tools"
	# The copyright file points to Debian's own copy.
	rm "$3/tools/usr/share/doc/zenpmu-tools/COPYING"
	libraries=$(libraries_of "$3/tools")
	install "$ROOT/scripts/package/service-steps" "$3/tools/DEBIAN/postinst"
	install "$ROOT/scripts/package/service-steps" "$3/tools/DEBIAN/prerm"
	build_deb "$3/tools" zenpmu-tools "$SERIES_VERSION-$2" <<-EOF
		Depends: $libraries, jq
		Description: monitor, checks and kernel installer for AMD Zen counters
		 The zenpmu monitor, zenpmu-verify with its workloads, and zenpmu-install,
		 zenpmu-promote and zenpmu-rollback.
	EOF
}

# Prints the directory of its package.
tools_deb() {
	local files release
	files=$(build_tools)
	release=$(tools_release)
	cached "$CACHE/packages/tools-$release-deb" with_sums package_tools_deb "$files" "$release"
	echo "$CACHE/packages/tools-$release-deb"
}
