#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# make deb, and the package folder that it shares with make rpm.

load ../lib/common
load ../lib/guest
load ../lib/packages

setup_file() {
	zenpmu deb CONFIG=guest
}

setup() {
	cd "$BUILD/packages" || return
	release=$(jq -r .release manifest.json)
	root=$BATS_TEST_TMPDIR/root
}

# A scratch root with a shell, and stand-in hooks that note their calls in /calls.
make_root() {
	local hooks
	unshare -r true || skip "no user namespaces here"
	install -D "$(command -v busybox)" "$root/bin/sh"
	ln -s sh "$root/bin/run-parts"
	mkdir -p "$root/var/lib/dpkg"
	for hooks in preinst postinst header_postinst prerm postrm; do
		install -D /dev/stdin "$root/etc/kernel/$hooks.d/note" <<-EOF
			#!/bin/sh
			echo "$hooks \$* (\${DEB_MAINT_PARAMS%% *}, \$INITRD)" >>/calls
		EOF
	done
}

scratch_dpkg() {
	PATH=$PATH:/usr/sbin:/sbin unshare -r dpkg --root="$root" --log=/dev/null --force-depends "$@"
}

@test "the manifest has the fields of the RPMs', and sums every file" {
	jq -e 'keys == ["base", "command", "config", "features", "format", "perf_build_options", "release", "series", "sha256", "toolchain"]
		and .format == 1 and .toolchain.rpm == null and (.toolchain.deb | test("dpkg-deb"))
		and (.command | startswith("make deb KERNEL="))' manifest.json
	manifest_sums ./*.deb config
	diff <(for deb in *.deb; do dpkg-deb -f "$deb" Package; done) \
		<(printf '%s\n' linux-{headers,image}-"$release" zenpmu-{perf,tools})
}

@test "the kernel and perf boot from the debs, and pass the packaged verifier" {
	dpkg-deb --fsys-tarfile zenpmu-tools_*.deb >"$BATS_TEST_TMPDIR/tools.tar"
	PACKAGES=$PWD FILES=$BATS_TEST_TMPDIR/tools.tar \
		RUN='rm -r /zenpmu /usr/bin/zenpmu-verify && tar -xf /host/tools.tar -C / && zenpmu-verify A1' \
		run -0 "$PROJECT/scripts/vm"
	says "^Kernel: +$release$"
	says '^A1 +PASS'
}

@test "each package depends on the owners of the libraries that it links" {
	for deb in linux-headers-*.deb zenpmu-*.deb; do
		dpkg-deb -x "$deb" "$root.$deb"
		depends=$(dpkg-deb -f "$deb" Depends)
		libraries=$(find "$root.$deb" -type f -perm -u+x -exec objdump -p {} + 2>/dev/null | awk '$1 == "NEEDED" { print "*/" $2 }' | sort -u)
		[[ $libraries ]]
		owners=$(xargs dpkg -S <<<"$libraries" | sed -n 's/:amd64: .*//p' | sort -u)
		for owner in $owners; do [[ ", $depends," == *", $owner"[\ ,]* ]]; done
	done
	[[ $(dpkg-deb -f zenpmu-tools_*.deb Depends) == *', jq' ]]
}

@test "zenpmu-tools works without the repository" {
	dpkg-deb -x zenpmu-tools_*.deb "$root"
	has_the_tools "$root"
	is_hardened "$root/usr/bin/zenpmu"
}

@test "dpkg runs the hooks (stand-ins), the headers build a module, and a purge leaves nothing" {
	make_root
	scratch_dpkg -i linux-image-*.deb
	scratch_dpkg --force-unsafe-io -i linux-headers-*.deb
	[[ -s $root/boot/vmlinuz-$release && -s $root/lib/modules/$release/modules.dep ]]
	builds_a_module "$root$(readlink "$root/lib/modules/$release/build")" "$release"
	scratch_dpkg --purge linux-{headers,image}-"$release"
	diff "$root/calls" - <<-EOF
		preinst $release /boot/vmlinuz-$release (install, Yes)
		postinst $release /boot/vmlinuz-$release (configure, Yes)
		header_postinst $release /boot/vmlinuz-$release (configure, Yes)
		prerm $release /boot/vmlinuz-$release (remove, Yes)
		postrm $release /boot/vmlinuz-$release (remove, Yes)
		postrm $release /boot/vmlinuz-$release (purge, Yes)
	EOF
	[[ ! -e $root/boot && ! -e $root/lib/modules ]]
}

@test "a hook that fails, as on a full /boot, fails the install before the next hook" {
	make_root
	printf '#!/bin/sh\nexit 1\n' | install /dev/stdin "$root/etc/kernel/postinst.d/initramfs"
	run ! scratch_dpkg -i linux-image-*.deb
	says 'post-installation script .* error'
	run ! grep ^postinst "$root/calls"
}

@test "the folder holds both kinds of one release, and loses only the packages of another" {
	BUILD=$BATS_TEST_TMPDIR/build
	mkdir "$BUILD"
	cp -r . "$BUILD/packages"
	cd "$BUILD/packages"
	touch mine.deb
	zenpmu rpm CONFIG=guest
	manifest_sums ./*.rpm linux-*.deb zenpmu-*.deb config
	jq -e '.toolchain.rpm and .toolchain.deb and (.command | startswith("make deb rpm "))' manifest.json

	sed -i 's/"release": "/&older-/' manifest.json
	zenpmu deb CONFIG=guest
	manifest_sums linux-*.deb zenpmu-*.deb config
	[[ -e mine.deb && -z $(find . -name '*.rpm') ]]

	: >manifest.json
	run ! zenpmu deb CONFIG=guest
	says 'manifest.json is damaged'
}
