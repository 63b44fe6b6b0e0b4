# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds QEMU with the PMU model of tools/zen-model/.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/debian.sh"
. "$ROOT/scripts/lib/needs.sh"
. "$ROOT/scripts/lib/series/files.sh"

QEMU_SUITE=trixie
MODEL_DIR=$ROOT/tools/zen-model

qemu_from_debian() {
	say "downloading QEMU's source from Debian $QEMU_SUITE"
	open_suite $QEMU_SUITE
	(cd "$1" && private_apt source --download-only qemu >/dev/null) || die "cannot download QEMU's source"
	# Debian strips the copies that QEMU's configure would use, and Debian 12's own are too old.
	unpack_debs "$1/python" meson python3-pycotap >"$1/origin"
	(cd "$1" && sha256sum qemu_*.orig.tar.xz) >>"$1/origin"
	mv "$1"/qemu_*.orig.tar.xz "$1/qemu.tar"
	rm "$1"/qemu_*
}

qemu_from_tarball() {
	cp -- "$QEMU_SOURCE" "$1/qemu.tar"
	echo "$(file_sum "$1/qemu.tar")  ${QEMU_SOURCE##*/}" >"$1/origin"
}

check_qemu_source() {
	if [[ ${QEMU_SOURCE:-} ]]; then
		[[ -f $QEMU_SOURCE ]] || problem "QEMU_SOURCE=$QEMU_SOURCE is not a file"
	elif [[ $(package_manager) != apt ]]; then
		problem "without apt, the emulator needs QEMU_SOURCE=, a QEMU 10.0 release tarball; 'make rpm' does not"
	fi
}

# patch_qemu DOWNLOAD WORK: files that the hooks leave as they were keep their time stamps.
patch_qemu() {
	local fresh=$SCRATCH/qemu
	mkdir -p "$fresh" "$2/source"
	tar -xf "$1/qemu.tar" -C "$fresh" --strip-components=1 --no-same-owner
	patch_dir "$fresh" "$MODEL_DIR/qemu-hooks.patch" ||
		die "the model's hooks do not fit QEMU $(<"$fresh/VERSION"); they are for 10.0"
	cp "$MODEL_DIR/devices.mak" "$fresh/configs/devices/x86_64-softmmu/zen.mak"
	rsync -rlpc "$fresh/" "$2/source"
	rm -rf "$fresh"
}

compile_qemu() {
	local download=$1 work=$2/work hooks
	hold_cache_dir "$work"
	hooks=$(sum_of_files tools/zen-model/{qemu-hooks.patch,devices.mak})
	if [[ ! -e $work/hooks-$hooks ]]; then
		rm -f "$work"/hooks-*
		patch_qemu "$download" "$work"
		touch "$work/hooks-$hooks"
	fi
	rsync -rc --delete "$MODEL_DIR/" "$work/source/target/i386/zen"
	mkdir -p "$work/objects"
	cd "$work/objects" || return
	export PYTHONPATH=$download/python/usr/lib/python3/dist-packages CCACHE_BASEDIR=$work
	[[ -e build.ninja ]] || logged "configuring QEMU" "$work/configure.log" ../source/configure \
		--cc="$(CC=gcc with_ccache)" --python=/usr/bin/python3 --target-list=x86_64-softmmu \
		--without-default-features --without-default-devices --with-devices-x86_64=zen --enable-tcg \
		--disable-plugins --disable-fdt --disable-download --disable-install-blobs --disable-debug-info \
		--disable-werror --disable-qom-cast-debug --enable-trace-backends=nop
	logged "building QEMU with the PMU model" "$work/build.log" ninja -j"$JOBS" qemu-system-x86_64
	! grep -A4 -E '/zen/.*warning:' "$work/build.log" >&2 || die "the model must compile without warnings"
	cp qemu-system-x86_64 "$download/origin" "$3"
	cp -r ../source/pc-bios/linuxboot_dma.bin "$3" 2>/dev/null || cp /usr/share/qemu/linuxboot_dma.bin "$3"
}

# Prints the program.
build_qemu() {
	local home=$CACHE/qemu/$QEMU_SUITE fetch=qemu_from_debian built
	if [[ ${QEMU_SOURCE:-} ]]; then
		home=$CACHE/qemu/$(short_sum <"$QEMU_SOURCE")
		fetch=qemu_from_tarball
	fi
	built=$home/$(sum_of_files tools/zen-model scripts/lib/vm/qemu.sh)
	cached "$home/download" $fetch
	cached "$built" compile_qemu "$home/download" "$home"
	echo "$built/qemu-system-x86_64"
}
