# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What must be installed, from the table scripts/configs/needs.

package_manager() {
	if command -v apt-get >/dev/null; then echo apt; else echo dnf; fi
}

require_programs() {
	local problems=()
	have_programs "$@" || stop_on_problems "programs are missing; 'make setup' installs them"
}

is_installed() {
	case $1 in
	/*) [[ -e $1 ]] ;;
	*.h) gcc -E -include "$1" -xc /dev/null &>/dev/null ;;
	*.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
	*.py) /usr/bin/python3 -c "import ${1%.py}" 2>/dev/null ;;
	*) PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null ;;
	esac
}

# missing_packages GROUP...
missing_packages() {
	local group what apt dnf manager
	manager=$(package_manager)
	while read -r group what apt dnf; do
		[[ " $* " == *" $group "* ]] || continue
		[[ $manager == apt ]] || apt=$dnf
		[[ $apt == - ]] || is_installed "$what" || echo "$apt"
	done < <(table_rows "$ROOT/scripts/configs/needs") | sort -u
}

check_needs() {
	local missing
	missing=$(missing_packages "$@" | paste -sd' ')
	[[ -z $missing ]] || problem "packages are missing: $missing ('make setup' installs them)"
}
