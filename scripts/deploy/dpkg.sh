# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Packages, with dpkg. rpm.sh says what each function is for.
# shellcheck disable=SC2016 # dpkg's format fields

# shellcheck disable=SC2034 # shared
{
	PACKAGE_SUFFIX=deb
	PACKAGE_PROGRAMS=(dpkg apt-get)
	KERNEL_PATTERN='linux-image-*.deb'
	DEVEL_PATTERN='linux-headers-*.deb'
	PERF_PATTERN='zenpmu-perf_*.deb'
	PRUNING="'apt autoremove' may later remove the old kernel"
}

package_id() {
	dpkg-deb -f "$1" Package
}

package_version() {
	dpkg-deb -f "$1" Version
}

package_contents() {
	dpkg-deb -c "$1" | awk '{ print $3, substr($6, 2) }'
}

package_file() {
	dpkg-deb --fsys-tarfile "$1" | tar -xO ".$2" 2>/dev/null || true
}

installed_version() {
	dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | awk '$1 != "not-installed" { print $2 }' || true
}

# dpkg's own dry run ignores dependencies. Without sources, apt has to find them installed.
rehearse_packages() {
	apt-get -q --simulate --no-remove --allow-downgrades -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts=- \
		-o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= install ${1:+"$1"} "${@:2}" 2>&1 | sed -n '/^ \|^E: /p'
}

add_packages() {
	dpkg -i "$@"
}

replace_package() {
	dpkg -i "$1"
}

# An interrupted unpacking leaves a package that dpkg would only reinstall.
remove_packages() {
	dpkg --purge --force-remove-reinstreq "$@"
}

# The headers' own hook does this.
build_external_modules() { true; }
