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

# build_deb ROOT NAME VERSION: turns ROOT into a deb beside it. More control fields come on standard input.
build_deb() {
	local size_kib
	size_kib=$(du -skl --apparent-size "$1" | cut -f1)
	mkdir -p "$1/DEBIAN"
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

# package_tools_deb ROOT DIR
package_tools_deb() {
	local libraries
	cp -al "$1" "$2/tools"
	gzip -9nf "$2"/tools/usr/share/man/man*/*
	libraries=$(libraries_of "$2/tools")
	install "$ROOT/scripts/package/service-steps" "$2/tools/DEBIAN/postinst"
	install "$ROOT/scripts/package/service-steps" "$2/tools/DEBIAN/prerm"
	build_deb "$2/tools" zenpmu-tools "$SERIES_VERSION-$(tools_release)" <<-EOF
		Depends: $libraries, jq
		Description: monitor, checks and kernel installer for AMD Zen performance monitoring
		 The zenpmu monitor, zenpmu-verify with its workloads, and zenpmu-install,
		 zenpmu-promote and zenpmu-rollback.
	EOF
}

# Prints the directory of its package.
tools_deb() {
	local files packages
	files=$(build_tools)
	packages=$CACHE/packages/${files##*/}-$(sum_of_files scripts/{lib/build/deb.sh,package/service-steps})
	cached "$packages" with_sums package_tools_deb "$files"
	echo "$packages"
}
