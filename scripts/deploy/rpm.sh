# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Packages, with rpm.

# shellcheck disable=SC2034 # shared
{
	PACKAGE_SUFFIX=rpm
	PACKAGE_PROGRAMS=(rpm)
	KERNEL_PATTERN='kernel-[0-9]*.x86_64.rpm'
	DEVEL_PATTERN='kernel-devel-[0-9]*.x86_64.rpm'
	PERF_PATTERN='zenpmu-perf-[0-9]*.x86_64.rpm'
	PRUNING="dnf's installonly_limit may later remove either kernel"
}

# package_id FILE: names this very package, and no other of its name.
package_id() {
	rpm -qp --qf '%{NAME}-%{VERSION}-%{RELEASE}.%{ARCH}' "$1"
}

package_version() {
	rpm -qp --qf '%{VERSION}-%{RELEASE}' "$1"
}

# package_contents FILE: the size and path of each file.
package_contents() {
	rpm -qp --qf '[%{FILESIZES} %{FILENAMES}\n]' "$1"
}

# package_file FILE PATH: prints that file of the package, if it has it.
package_file() {
	rpm2cpio "$1" | cpio --quiet -i --to-stdout ".$2"
}

# installed_version ID: prints nothing if it is absent.
installed_version() {
	local version
	! version=$(rpm -q --qf '%{VERSION}-%{RELEASE}' "$1") || echo "$version"
}

# rehearse_packages PERF|"" FILE...
rehearse_packages() {
	local status=0
	rpm -i --test --oldpackage "${@:2}" || status=1
	[[ -z $1 ]] || rpm -U --test --oldpackage --replacepkgs "$1" || status=1
	return $status
}

# rpm -U would erase every other kernel.
add_packages() {
	rpm -i --oldpackage "$@"
}

replace_package() {
	rpm -U --oldpackage --replacepkgs "$1"
}

remove_packages() {
	rpm -e "$@"
}

# build_external_modules RELEASE: for a kernel that came before its headers.
build_external_modules() {
	! command -v dkms >/dev/null || dkms autoinstall -k "$1"
}
