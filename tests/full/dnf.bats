#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The signed package folder as a dnf repository, over loopback.

load ../lib/common
load ../lib/guest
load ../lib/packages
load ../lib/repository

setup_file() {
	make_key
	zenpmu rpm CONFIG=guest GPG_KEY="$KEY" 3>&-
}

teardown_file() {
	end_key
}

setup() {
	local port
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$BUILD/packages" .
	release=$(jq -r .release packages/manifest.json)
	tools=$(echo packages/zenpmu-tools-*.x86_64.rpm)
	coproc SERVER { exec /usr/bin/python3 -um http.server -b 127.0.0.1 -d packages 0 2>/dev/null 3>&-; }
	read -rt 30 _ _ _ _ _ port _ <&"${SERVER[0]}"
	use_dnf "http://127.0.0.1:$port/" "$BUILD/packages/zenpmu-key.asc" packages/*.x86_64.rpm
	printf '#!/bin/sh\necho "$@" >>/calls\n' | install /dev/stdin root/bin/kernel-install
}

teardown() {
	[[ -z ${SERVER_PID:-} ]] || kill "$SERVER_PID"
}

installed() {
	unshare -r rpm --root "$PWD/root" -qa --qf '%{NAME}-%{VERSION}\n' | sed /^gpg-pubkey/d | sort | paste -sd' '
}

# refuses_the_tools REGEX
refuses_the_tools() {
	run ! scratch_dnf install zenpmu-tools
	says "$1"
	[[ $(installed) == kernel-5.0 ]]
}

@test "dnf installs the kernel only when asked, and beside the distribution's" {
	scratch_dnf upgrade
	[[ $(installed) == kernel-5.0 ]]
	scratch_dnf --disableexcludes=zenpmu install zenpmu-tools zenpmu-perf "kernel-$release"
	[[ $(installed) == "kernel-5.0 kernel-$TEST_VERSION zenpmu-perf-$TEST_VERSION zenpmu-tools-$(<"$PROJECT/VERSION")" ]]
	[[ $(<root/calls) == "add $release /lib/modules/$release/vmlinuz" ]]
	root/usr/bin/zenpmu-verify --help
}

@test "the manifest is signed, and sums the signed packages, as the installer needs" {
	cd packages
	gpg --verify manifest.json.asc manifest.json
	manifest_sums ./*.rpm config
	diff <(zgrep -oP 'href="\K[^"]+' repodata/*primary.xml.gz | sort) <(printf '%s\n' *.x86_64.rpm | sort)
	run -1 grep none < <(rpm -qp --nosignature --qf '%{RSAHEADER}\n' ./*.rpm)
}

@test "dnf refuses a package that has changed, also with a new index, and also if that is signed" {
	echo damage | dd of="$tools" bs=1 seek=50000 conv=notrunc
	refuses_the_tools "checksum doesn't match"
	createrepo_c --excludes '*.src.rpm' packages
	cp "$BUILD/packages/repodata/repomd.xml.asc" packages/repodata
	refuses_the_tools 'repomd.xml GPG signature verification error'
	gpg --yes --armor --detach-sign packages/repodata/repomd.xml 3>&-
	refuses_the_tools 'GPG check FAILED|does not verify|[Pp]roblem opening package'
}

@test "dnf refuses a sound package that lacks the signature" {
	rpmsign --delsign "$tools"
	createrepo_c --excludes '*.src.rpm' packages
	gpg --yes --armor --detach-sign packages/repodata/repomd.xml 3>&-
	refuses_the_tools 'is not signed'
}

@test "an unknown key stops the build at once, and one without a key ends the repository only if told" {
	run ! zenpmu rpm CONFIG=guest BUILD="$PWD" GPG_KEY=nobody
	says 'GPG_KEY=nobody must name exactly one'
	run ! zenpmu rpm CONFIG=guest BUILD="$PWD"
	says 'is a signed repository'
	rm packages/zenpmu-key.asc
	zenpmu rpm CONFIG=guest BUILD="$PWD"
	[[ ! -e packages/repodata && ! -e packages/manifest.json.asc ]]
}
