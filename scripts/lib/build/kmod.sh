# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# zenpmu.ko: its sources, which are also those of the DKMS package, and its build from a kernel's headers.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/build/stamp.sh"

ZEN=arch/x86/events/amd/zen

# Shared: the headers to build for, and their release once check_headers has run.
KDIR=$(expand_home "${KDIR:-/lib/modules/$(uname -r)/build}")
kmod_release=''

# DKMS keeps one build of each version, so every change of the sources needs another.
kmod_version() {
	local stamp
	stamp=$(stamp_of module "$(sum_of_files VERSION tools/kmod "$ZEN" scripts/{kmod-packages,package/{dkms-steps,{dkms,kmod}.spec}})")
	echo "$SERIES_VERSION.$stamp"
}

# copy_kmod_sources DIR VERSION
copy_kmod_sources() {
	install -Dm644 -t "$1" "$ROOT"/{VERSION,tools/kmod/*}
	install -Dm644 -t "$1/zen" "$ROOT/$ZEN"/{Makefile.probes,compat.h,generation.h,models.h}
	install -Dm644 -t "$1/zen/uncore" "$ROOT/$ZEN"/uncore/*
	rm "$1"/zen/uncore/module.[ch]
	sed -i "s/@VERSION@/$2/" "$1/dkms.conf"
	chmod +x "$1/dkms-build"
}

check_headers() {
	local option
	if [[ ! -e $KDIR/include/generated/utsrelease.h || ! -e $KDIR/Module.symvers ]]; then
		problem "$KDIR has no kernel headers. Install kernel-devel or linux-headers for that kernel, or set KDIR="
		return
	fi
	kmod_release=$(cut -d'"' -f2 "$KDIR/include/generated/utsrelease.h")
	for option in X86_64 CPU_SUP_AMD PERF_EVENTS MODULES; do
		grep -qx "#define CONFIG_$option 1" "$KDIR/include/generated/autoconf.h" || problem "$kmod_release lacks CONFIG_$option"
	done
	[[ -z ${SIGN_KEY:-}${SIGN_CERT:-} || (-r ${SIGN_KEY:-} && -r ${SIGN_CERT:-}) ]] ||
		problem "to sign the module, SIGN_KEY= and SIGN_CERT= must both name files"
}

# build_kmod FILE
build_kmod() {
	local sources=$SCRATCH/kmod
	copy_kmod_sources "$sources" "$SERIES_VERSION"
	logged "building zenpmu.ko for Linux $kmod_release" "$CACHE/logs/kmod.log" make -C "$KDIR" -j"$JOBS" M="$sources" modules
	strip --strip-debug "$sources/zenpmu.ko"
	[[ -z ${SIGN_KEY:-} ]] || "$KDIR/scripts/sign-file" sha256 "$SIGN_KEY" "$SIGN_CERT" "$sources/zenpmu.ko" ||
		die "cannot sign the module"
	install -Dm644 "$sources/zenpmu.ko" "$1"
}
