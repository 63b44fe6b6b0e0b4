#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# dnf and apt take the tools and the module from 0.2.0 to this version, and on to a later build of it.

load ../lib/common
load ../lib/repository
load ../lib/trees

VERSION_0_2_0=156d481

setup_file() {
	local old=$BATS_FILE_TMPDIR/old
	make_key
	git -C "$PROJECT" cat-file -e $VERSION_0_2_0 2>/dev/null || return 0
	mkdir "$old"
	git -C "$PROJECT" archive $VERSION_0_2_0 | tar -x -C "$old"
	PROJECT=$old BUILD=$old/build zenpmu kmod-rpm kmod-deb
}

teardown_file() {
	end_key
}

setup() {
	old=$BATS_FILE_TMPDIR/old/build/kmod
	[[ -d $old ]] || skip "this copy lacks the history"
	cd "$BATS_TEST_TMPDIR" || return
	use_project_copy
}

build_later_version() {
	echo '# later' | tee -a "$PROJECT"/{scripts/verify,tools/kmod/Kbuild}
	zenpmu "$1" GPG_KEY="$KEY" 3>&-
}

@test "dnf upgrades them" {
	is_up_to_date() {
		diff <(unshare -r rpm --root "$PWD/root" -qa 'zenpmu-*' | sort) <(rpm -qp --nosignature "$BUILD"/kmod/*.{noarch,x86_64}.rpm)
	}
	zenpmu kmod-rpm GPG_KEY="$KEY" 3>&-
	use_dnf "file://$BUILD/kmod" "$BUILD/kmod/zenpmu-key.asc" {"$old","$BUILD/kmod"}/*.{noarch,x86_64}.rpm
	scratch_dnf install "$old"/*.{noarch,x86_64}.rpm
	[[ -e root/usr/bin/zen-query ]]
	scratch_dnf upgrade
	is_up_to_date
	[[ ! -e root/usr/bin/zen-query && $(echo root/usr/src/*) == root/usr/src/zenpmu-"$(<"$PROJECT/VERSION")".* ]]
	build_later_version kmod-rpm
	run ! is_up_to_date
	scratch_dnf upgrade
	is_up_to_date
}

@test "apt upgrades them, and refuses a package that has changed" {
	is_up_to_date() {
		diff <(dpkg-query --root=root -W 'zenpmu-*') <(for deb in "$BUILD"/kmod/*.deb; do dpkg-deb -W "$deb"; done)
	}
	zenpmu kmod-deb GPG_KEY="$KEY" 3>&-
	use_apt "$BUILD/kmod" {"$old","$BUILD/kmod"}/*.deb
	scratch_apt install "$old"/*.deb
	scratch_apt update
	scratch_apt upgrade
	is_up_to_date
	build_later_version kmod-deb
	run ! is_up_to_date
	scratch_apt update
	scratch_apt upgrade
	is_up_to_date
	echo damage | dd of="$(echo "$BUILD"/kmod/zenpmu-tools_*.deb)" bs=1 seek=50000 conv=notrunc
	run ! scratch_apt --reinstall install zenpmu-tools
	says 'Hash Sum mismatch'
}
