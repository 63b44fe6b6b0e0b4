# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What must be installed, from the table scripts/configs/needs.

NEEDS=$ROOT/scripts/configs/needs

package_manager() {
	if command -v apt-get >/dev/null; then echo apt; else echo dnf; fi
}

is_installed() {
	case $1 in
	/*) [[ -e $1 ]] ;;
	*.h) gcc -E -include "$1" -xc /dev/null &>/dev/null ;;
	*.so | *.a) [[ $(gcc -print-file-name="$1" 2>/dev/null) == /* ]] ;;
	*.pm) perl -e "require '$1'" 2>/dev/null ;;
	*.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
	*.py) /usr/bin/python3 -c "import ${1%.py}" 2>/dev/null ;;
	*) PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null ;;
	esac
}

# missing_packages GROUP...: the group "perf" has those of perf-bpf, perf-perl and so on.
missing_packages() {
	local group what apt dnf manager
	manager=$(package_manager)
	while read -r group what apt dnf; do
		[[ " $* " == *" $group "* || " $* " == *" ${group%-*} "* ]] || continue
		[[ $manager == apt ]] || apt=$dnf
		[[ $apt == - ]] || is_installed "$what" || echo "$apt"
	done < <(table_rows "$NEEDS" | sed "s/@RELEASE@/$(uname -r)/g") | sort -u
}

check_needs() {
	local missing
	missing=$(missing_packages "$@" | paste -sd' ')
	[[ -z $missing ]] || problem "packages are missing: $missing ('make setup' installs them)"
}
