# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A server in a scratch root, entered through user and mount namespaces. rpm, dpkg, apt and kmod are
# the real ones. The packages and sysfs are fixtures, and the boot tools are those of ./stand-ins and
# ./bls/. BLS_TOOLS= names another directory with a grubby and a 20-grub.install.

OLD=6.6.20-vendor
NEW=6.6.26-zenpmu.a
NEWER=6.6.26-zenpmu.b
UPDATE=6.6.30-vendor
ARGUMENTS='root=UUID=root ro console=tty0 console=ttyS0,115200'
STAND_INS=(grub{,2}-{editenv,probe} grubby dracut lsinitrd update-{grub,initramfs} lsinitramfs hook-{rpm,deb}
	reboot uname df mokutil sbsign sbverify sha512hmac xfs_io mountpoint sync findmnt findfs lsblk)
RAID_CARD=pci:v00001000d000010E2
NETWORK_CARD=pci:v000015B3d0000101D

# on_server COMMAND...: the host's programs are there, read-only, and nothing else of it.
on_server() {
	# shellcheck disable=SC2016 # for the inner shell
	env -i --default-signal PATH=/usr/sbin:/usr/bin HOME=/root setsid --wait unshare -rm sh -ec '
		mount --rbind -o ro /usr "$0/host/usr"
		mount --rbind /proc "$0/host/proc"
		mount --bind /dev/null "$0/dev/null"
		mount --bind /dev/urandom "$0/dev/urandom"
		exec chroot "$0" env PATH=/stand-ins:/tools/scripts/installed:$PATH "$@"' "$server" "$@"
}

# put FILE LINE...
put() {
	mkdir -p "${1%/*}"
	printf '%s\n' "${@:2}" >"$1"
}

# fault NAME [LINE...]
fault() {
	put "$server/faults/$1" "${@:2}"
}

# pack_rpm TREE NAME VERSION DIRECTORY [NEEDS]
pack_rpm() {
	{
		printf '%s\n' "Name: $2" "Version: ${3%%-*}" "Release: ${3#*-}" 'Summary: fixture' 'License: GPL-2.0-only' \
			'AutoReqProv: no' ${5:+"Requires: $5"} %description %install "cp -a $1/. %{buildroot}" %files
		find "$1" -type f -printf '/%P\n'
		[[ $2 != kernel ]] || printf '%s\n' '%posttrans -p <lua>' "os.execute('/stand-ins/hook-rpm add $3')" \
			'%preun -p <lua>' "os.execute('/stand-ins/hook-rpm remove $3')"
	} >"$1.spec"
	rpmbuild --quiet -bb --target x86_64 -D "_topdir $1.top" -D "_rpmdir $4" -D '__os_install_post %{nil}' \
		-D '_rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' "$1.spec" >/dev/null
}

pack_deb() {
	local name=${2/kernel-devel/linux-headers-$3}
	if [[ $2 == kernel ]]; then
		name=linux-image-$3
		put "$1/DEBIAN/postinst" '#!/bin/sh' "/stand-ins/hook-deb add $3"
		put "$1/DEBIAN/postrm" '#!/bin/sh' "[ \$1 != remove ] || /stand-ins/hook-deb remove $3"
		chmod +x "$1"/DEBIAN/*
	fi
	put "$1/DEBIAN/control" "Package: $name" "Version: $3" 'Architecture: all' 'Maintainer: fixture' \
		'Description: fixture' ${5:+"Depends: $5"}
	dpkg-deb --root-owner-group -Zgzip --build "$1" "$4" >/dev/null
}

# fixture_module FILE DEVICE
fixture_module() {
	mkdir -p "${1%/*}"
	printf '.section .modinfo\n.asciz "alias=%s*"\n' "$2" | as -o "$1"
}

# fixture_package NAME RELEASE DIRECTORY [NEEDS]
fixture_package() {
	local tree modules
	tree=$(umask 022 && mktemp -d -p "$BATS_FILE_TMPDIR")
	chmod 755 "$tree"
	modules=$tree/lib/modules/$2
	case $1 in
	kernel)
		put "$modules/vmlinuz" "$2 #1 build of $2"
		install -Dm644 "$modules/vmlinuz" "$tree/boot/vmlinuz-$2"
		put "$modules/modules.builtin" kernel/fs/xfs/xfs.ko
		fixture_module "$modules/kernel/megaraid_sas.ko" $RAID_CARD
		xz "$modules/kernel/megaraid_sas.ko"
		fixture_module "$modules/kernel/mlx5-core.ko" $NETWORK_CARD
		/sbin/depmod -b "$tree" "$2" 2>/dev/null
		;;
	kernel-modules) fixture_module "$modules/kernel/ice.ko" pci:v00008086d0000159B ;;
	*) put "$tree/opt/$1" "$2" ;;
	esac
	mkdir -p "$3"
	"pack_$format" "$tree" "$@"
}

# write_manifest DIRECTORY RELEASE [CONFIG_NAME]
write_manifest() {
	(cd "$1" && sha256sum -- *."$format" config) | jq -Rn --arg release "$2" --arg config "${3:-/boot/config}" \
		'{format: 1, release: $release, config: $config, sha256: [inputs | {(.[66:]): .[:64]}] | add}' >"$1/manifest.json"
}

# fixture_packages DIRECTORY RELEASE NAME...
fixture_packages() {
	local name
	for name in kernel zenpmu-perf "${@:3}"; do fixture_package "$name" "$2" "$1"; done
	put "$1/config" CONFIG_INET=y
	write_manifest "$1" "$2"
}

# add_device CLASS/NAME PATH DRIVER [DEVICE]
add_device() {
	mkdir -p "$server/sys"/{class/"${1%/*}","devices/$2/$1","bus/drivers/$3","module/$3"}
	ln -s "/sys/devices/$2/$1" "$server/sys/class/$1"
	ln -s "/sys/bus/drivers/$3" "$server/sys/devices/$2/driver"
	ln -s "/sys/module/$3" "$server/sys/bus/drivers/$3/module"
	[[ -z ${4:-} ]] || put "$server/sys/devices/$2/modalias" "$4sv00000001"
	echo "$3 16384 1 - Live 0x0000000000000000" >>"$server/proc/modules"
}

add_programs() {
	local name
	mkdir -p "$server"/{host/{usr,proc},dev,proc,usr/src,lib/modules,etc/alternatives,stand-ins,tools/scripts/installed}
	touch "$server"/{dev/{null,urandom},is-scratch-root,calls}
	ln -s /host/usr/{bin,sbin,lib,lib64,libexec,share} "$server/usr"
	ln -s /usr/{bin,sbin,lib64} "$server"
	ln -s /usr/lib/x86_64-linux-gnu "$server/lib"
	ln -s /host/proc/self/fd "$server/dev"
	ln -s "$(realpath /usr/bin/awk)" "$server/etc/alternatives/awk"
	put "$server/etc/passwd" root:x:0:0::/root:/bin/sh
	put "$server/etc/group" root:x:0:
	cp "$PROJECT/tests/lib/stand-ins" "$server/stand-ins/all"
	for name in "${STAND_INS[@]}"; do ln -s all "$server/stand-ins/$name"; done
	cp -r "${BLS_TOOLS:-$PROJECT/tests/lib/bls}" "$server/bls"
	copy_installed_scripts "$server/tools"
	ln -sf /stand-ins/all "$server/tools/scripts/verify"
	for name in install promote rollback; do
		put "$server/tools/scripts/installed/zenpmu-$name" '#!/bin/sh' "exec /tools/scripts/$name \"\$@\""
	done
	chmod +x "$server"/tools/scripts/installed/*
}

# build_server rpm|deb, for setup_file: it runs $OLD, and has $NEW in /packages and $NEWER in /newer.
build_server() {
	local format=$1 server=$BATS_FILE_TMPDIR/$1
	unshare -rm true || return 0
	umask 022
	add_programs
	mkdir -p "$server"/{faults,root,tmp,var/{tmp,log}}
	put "$server/proc/cpuinfo" $'model name\t: AMD EPYC (fixture)'
	add_device block/sda2 pci0/raid megaraid_sas $RAID_CARD
	add_device net/eth0 pci0/nic mlx5_core $NETWORK_CARD
	put "$server/sys/devices/pci0/nic/net/eth0/operstate" up
	fixture_package kernel $OLD "$server/old"
	fixture_package kernel $UPDATE "$server/update"
	fixture_packages "$server/packages" $NEW kernel-devel kernel-headers
	fixture_packages "$server/newer" $NEWER
	if [[ $format == deb ]]; then
		mkdir -p "$server"/{etc/{grub.d,default/grub.d,apt/{apt.conf.d,preferences.d}},var/lib/{dpkg,apt/lists},var/cache/apt}
		put "$server/etc/debian_version" 12
		put "$server/etc/default/grub" GRUB_DEFAULT=0 "GRUB_CMDLINE_LINUX='$ARGUMENTS'"
		put "$server/boot/grub/grubenv" '# GRUB Environment Block'
		on_server sh -c 'dpkg -i /old/* && reboot'
	else
		mkdir -p "$server/boot/loader/entries"
		put "$server/etc/machine-id" machine
		put "$server/etc/kernel/cmdline" "$ARGUMENTS"
		put "$server/boot/grub2/grubenv" '# GRUB Environment Block'
		# shellcheck disable=SC2016 # GRUB's variable
		put "$server/boot/grub2/grub.cfg" 'save_env next_entry' 'set default="${saved_entry}"' blscfg
		on_server sh -c 'rpm -i /old/* && reboot'
	fi
}

# use_server rpm|deb: a fresh copy, as $server.
use_server() {
	[[ -d $BATS_FILE_TMPDIR/$1 ]] || skip "no user namespaces here"
	format=$1 server=$BATS_TEST_TMPDIR/server
	rm -rf "$server"
	cp -a "$BATS_FILE_TMPDIR/$1" "$server"
	: >"$server/calls"
}

installed_packages() {
	if [[ $format == deb ]]; then on_server dpkg --get-selections; else on_server rpm -qa | sort; fi
}

# vendor_update: its kernel comes as the package manager brings it.
vendor_update() {
	if [[ $format == deb ]]; then on_server sh -c 'dpkg -i /update/*'; else on_server sh -c 'rpm -i --oldpackage /update/*'; fi
}

# prune RELEASE: as installonly_limit or autoremove does.
prune() {
	if [[ $format == deb ]]; then on_server dpkg --purge "linux-image-$1"; else on_server rpm -e "kernel-$1"; fi
}

# The arguments of the running kernel.
arguments() {
	cut -d' ' -f2- "$server/proc/cmdline"
}

snapshot() {
	installed_packages
	(cd "$server" && find boot etc lib/modules opt usr/src var/lib/zenpmu -type f -exec sha256sum {} + 2>/dev/null | sort -k2)
	ls "$server/lib/modules"
}

remember() {
	snapshot >"$BATS_TEST_TMPDIR/before"
}

is_as_before() {
	snapshot | diff "$BATS_TEST_TMPDIR/before" -
}

# boots_into RELEASE
boots_into() {
	on_server reboot
	diff <(echo "$1") "$server/running"
}

# refuses [ARGUMENT...]: install stops before its first change.
refuses() {
	: >"$server/calls"
	run -1 on_server zenpmu-install /packages "$@"
	diff /dev/null "$server/calls"
}

# undoes_itself [ARGUMENT...]
undoes_itself() {
	remember
	run -1 on_server zenpmu-install /packages "$@"
	says 'the install was undone'
	is_as_before
}

# survives_kill PATTERN: of a call in /calls, before which the power fails during an install.
survives_kill() {
	remember
	fault stop "KILL $1"
	run ! on_server zenpmu-install /packages
	[[ ! -e $server/faults/stop ]]
	on_server reboot
	# Only the finished trial entry may take over.
	[[ $(<"$server/running") == "$OLD" ]] || grep -qw panic=10 "$server/proc/cmdline"
	[[ $(<"$server/running") == "$OLD" ]] || boots_into $OLD
	on_server zenpmu-rollback
	# Killed before its first record was in place, an install leaves only the draft of it.
	rm -f "$server/var/lib/zenpmu/install~"
	is_as_before
}
