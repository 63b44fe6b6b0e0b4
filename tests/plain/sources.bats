#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Every form of KERNEL=, with fixture trees and a server on loopback.

load ../lib/common
load ../lib/trees

setup() {
	export ZENPMU_CACHE=$BATS_TEST_TMPDIR/cache no_proxy=127.0.0.1
	cd "$BATS_TEST_TMPDIR" || return
	fixture_tree linux-6.6.26
	mkdir -p www/v6.x
	tarball=$PWD/www/v6.x/linux-6.6.26.tar.xz
	tar -cJf "$tarball" linux-6.6.26
	(cd www/v6.x && sha256sum linux-6.6.26.tar.xz >sha256sums.asc)
	sum=$(cut -d' ' -f1 www/v6.x/sha256sums.asc)
}

serve() {
	timeout 120 /usr/bin/python3 -u -m http.server --bind 127.0.0.1 -d www 0 >server.log 2>&1 3>&- &
	server=$!
	timeout 20 sh -c 'until grep -q port server.log; do sleep 0.1; done'
	KERNEL_MIRROR=http://127.0.0.1:$(sed -nE 's/.* port ([0-9]+) .*/\1/p' server.log)
	export KERNEL_MIRROR
}

teardown() {
	[[ -z ${server:-} ]] || kill "$server"
}

takes_the_series() {
	zenpmu apply "$@"
	run -0 zenpmu status "$@"
	says '^event-map +applied'
	zenpmu export "$@"
	zenpmu revert "$@"
	run -0 zenpmu status "$@"
	says '^event-map +missing'
}

@test "a tarball" {
	takes_the_series KERNEL="$tarball"
}

@test "a cut-off tarball is an error, and leaves no tree in the cache" {
	truncate -s -100 "$tarball"
	run ! zenpmu status KERNEL="$tarball"
	says 'cannot unpack'
	run ! zenpmu status KERNEL="$tarball"
	says 'cannot unpack'
}

@test "a version is downloaded once" {
	serve
	takes_the_series KERNEL=6.6.26
	[[ $(grep -c 'GET /v6.x/linux-6.6.26.tar.xz' server.log) == 1 ]]
}

@test "a download with the wrong checksum is refused, and a good one works afterwards" {
	serve
	echo x >>"$tarball"
	run ! zenpmu status KERNEL=6.6.26
	says 'wrong checksum'
	truncate -s -2 "$tarball"
	zenpmu status KERNEL=6.6.26
}

@test "an unknown version is named, and each is looked for in its own directory" {
	serve
	run ! zenpmu status KERNEL=5.15.1
	grep 'GET /v5.x/' server.log
	run ! zenpmu status KERNEL=6.6.999
	says 'lists no linux-6.6.999.tar.xz'
}

@test "a tarball URL needs its checksum" {
	serve
	url=$KERNEL_MIRROR/v6.x/linux-6.6.26.tar.xz
	run ! zenpmu status KERNEL="$url"
	says 'needs SHA256='
	run ! zenpmu status KERNEL="$url" SHA256="$(printf %064d 0)"
	says 'wrong checksum'
	takes_the_series KERNEL="$url" SHA256="$sum"
}

@test "a git URL with a tag, a commit, or a branch that moves" {
	put_under_git linux-6.6.26
	git -C linux-6.6.26 tag -am release 6.6.26-1
	git -C linux-6.6.26 checkout -qb moving
	url=file://$PWD/linux-6.6.26
	takes_the_series KERNEL="$url" REF=6.6.26-1
	zenpmu status KERNEL="$url" REF="$(git -C linux-6.6.26 rev-parse HEAD)"
	zenpmu status KERNEL="$url" REF=moving
	sed -i 's/= 26/= 27/' linux-6.6.26/Makefile
	git -C linux-6.6.26 commit -qam next
	run -0 zenpmu status KERNEL="$url" REF=moving
	says 'Linux 6.6.27'
	run ! zenpmu status KERNEL="$url"
	says 'needs REF='
	run ! zenpmu status KERNEL="$url" REF=nothing
	says "cannot find 'nothing'"
}

@test "a missing path lists the forms" {
	run ! zenpmu status KERNEL="$PWD/nowhere"
	says 'does not exist'
	says 'a tarball, a git URL'
}

# Leaves apt out of PATH, as on a machine that has dnf.
without_apt() {
	mkdir no-apt
	ln -s /usr/bin/* no-apt
	rm no-apt/apt*
	export PATH=$PWD/no-apt
}

@test "without KERNEL, a dnf machine uses its kernel source package (stand-in dnf)" {
	cat >kernel.spec <<-'EOF'
		Name: kernel
		Version: 6.6.26
		Release: 1
		Summary: fixture
		License: GPL-2.0-only
		Source0: linux-6.6.26.tar.xz
		%description
		%prep
		%setup -q -c
	EOF
	rpmbuild -bs --define "_topdir $PWD/top" --define "_sourcedir $PWD/www/v6.x" kernel.spec
	without_apt
	stand_in dnf <<<"[[ \$* == 'download --source --destdir '* ]] && install -Dt \"\$4\" $PWD/top/SRPMS/*"
	takes_the_series
}

@test "setup says what it installs, and notices if that did not help (stand-in dnf)" {
	without_apt
	rm no-apt/bison
	stand_in sudo <<<'exec "$@"'
	stand_in dnf <<<"echo \"\$*\" >$PWD/dnf-arguments"
	run ! "$PROJECT/scripts/setup" build
	says 'installing with dnf: bison'
	says 'did not supply everything'
	[[ $(<dnf-arguments) == 'install -y bison' ]]
}

@test "a program that an error leaves to setup is one that setup installs (stand-in dnf)" {
	without_apt
	rm no-apt/{awk,flock,tar}
	run ! zenpmu status KERNEL=linux-6.6.26
	says "'make setup' installs them"
	says 'awk is not installed'
	says 'flock is not installed'
	run ! zenpmu dist
	says 'tar is not installed'
	stand_in sudo <<<'exec "$@"'
	stand_in dnf <<<true
	run ! "$PROJECT/scripts/setup" base
	says 'installing with dnf: gawk tar util-linux$'
}

@test "setup refuses a group that it does not know" {
	run -1 "$PROJECT/scripts/setup" bsae
	says "there is no group 'bsae'"
}
