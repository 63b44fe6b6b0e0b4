#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The package folder as a repository, set up as docs/use/fleet.md says: real dnf, a scratch root and
# loopback. The distribution is a stand-in, which has a shell and only the names of the libraries.

load ../lib/common
load ../lib/guest

make_distribution() {
	cat >stock.spec <<-EOF
		Name: kernel
		Version: 5.0
		Release: 1
		Summary: Stand-in
		License: GPL-2.0-only
		$(rpm -qp --requires "$BUILD"/packages/*.x86_64.rpm | sed -n '/^rpmlib(/!s/^/Provides: /p' | sort -u)
		%description
		%files
	EOF
	rpmbuild -bb --quiet --define "_topdir $PWD/top" stock.spec
	install -D "$(command -v busybox)" root/bin/sh
	mkdir root/dev
	printf '#!/bin/sh\necho "$@" >>/calls\n' | install /dev/stdin root/bin/kernel-install
}

serve_folder() {
	local port
	coproc SERVER { exec /usr/bin/python3 -um http.server -b 127.0.0.1 -d "$BUILD/packages" 0 2>/dev/null 3>&-; }
	read -rt 30 _ _ _ _ _ port _ <&"${SERVER[0]}"
	mkdir repos
	echo "[main]" >dnf.conf
	sed -n '/^\[zenpmu\]$/,/^```$/p' "$PROJECT/docs/use/fleet.md" |
		sed "\$d; s,^baseurl=.*,baseurl=http://127.0.0.1:$port/," >repos/zenpmu.repo
}

scratch_dnf() {
	no_proxy=127.0.0.1 unshare -r dnf -y --config=dnf.conf --noplugins --installroot="$PWD/root" --releasever=9 \
		--setopt=reposdir="$PWD/repos" "$@"
}

installed() {
	unshare -r rpm --root "$PWD/root" -qa --qf '%{NAME}-%{VERSION}\n' | sort | paste -sd' '
}

setup() {
	unshare -r true || skip "no user namespaces here"
	cd "$BATS_TEST_TMPDIR" || return
	zenpmu rpm CONFIG=guest
	release=$(jq -r .release "$BUILD/packages/manifest.json")
	createrepo_c --excludes '*.src.rpm' "$BUILD/packages"
	make_distribution
	serve_folder
	scratch_dnf install top/RPMS/x86_64/*.rpm
}

teardown() {
	[[ -z ${SERVER_PID:-} ]] || kill "$SERVER_PID"
}

@test "dnf installs from the folder only when asked, and beside the distribution's kernel" {
	run ! scratch_dnf install zenpmu-tools
	scratch_dnf --enablerepo=zenpmu install zenpmu-tools "zenpmu-perf-$release" "kernel-$release"
	[[ $(installed) == "kernel-5.0 kernel-$TEST_VERSION zenpmu-perf-$TEST_VERSION zenpmu-tools-$(<"$PROJECT/VERSION")" ]]
	[[ $(<root/calls) == "add $release /lib/modules/$release/vmlinuz" ]]
	root/usr/bin/zenpmu-verify --help
}

@test "dnf refuses a package that has changed since the folder was indexed" {
	tools=("$BUILD"/packages/zenpmu-tools-*.x86_64.rpm)
	echo damage | dd of="${tools[0]}" bs=1 seek=50000 conv=notrunc
	run ! scratch_dnf --enablerepo=zenpmu install zenpmu-tools
	says "checksum doesn't match"
	[[ $(installed) == kernel-5.0 ]]
}
