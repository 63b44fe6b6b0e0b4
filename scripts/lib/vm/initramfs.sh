# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Assembles a guest's whole file system from the host's programs. With no shared directory and
# no disk, any kernel config can boot it, and no host I/O disturbs the guest's clock.

GUEST=$SCRATCH/guest
# Where busybox's versions fall short for our scripts and perf's tests.
HOST_PROGRAMS=(bash getopt grep sed awk sort realpath mktemp timeout setpriv taskset numactl jq)

# add_program FILE PATH_IN_GUEST
add_program() {
	local library
	install -D "$1" "$GUEST$2"
	for library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]*' || true); do
		[[ -e $GUEST$library ]] || install -D "$library" "$GUEST$library"
	done
}

add_userland() {
	local program terminal
	mkdir -p "$GUEST"/{bin,dev,etc,modules,proc,sys,usr/local/bin,zenpmu}
	install -d -m 1777 "$GUEST/tmp"
	add_program "$(command -v busybox)" /bin/busybox
	for program in "${HOST_PROGRAMS[@]}"; do
		add_program "$(command -v "$program")" "/usr/bin/$program"
	done
	ln -s /usr/bin/bash "$GUEST/bin/bash"
	printf '%s\n' root:x:0:0::/tmp:/bin/bash nobody:x:65534:65534::/tmp:/bin/bash >"$GUEST/etc/passwd"
	# The kernel gives init TERM=linux; the others are for those who set it to their own.
	for terminal in {/usr/share,/lib}/terminfo/?/{linux,vt100,xterm,xterm-256color}; do
		[[ ! -e $terminal ]] || install -D "$terminal" "$GUEST$terminal"
	done
	install "$ROOT/scripts/guest/init" "$GUEST/init"
}

add_verifier() {
	local program
	"$ROOT/scripts/package/tools-steps" scripts | env -C "$ROOT" xargs cp -r --parents -t "$GUEST/zenpmu"
	printf '#!/bin/sh\nexec /zenpmu/scripts/verify "$@"\n' >"$GUEST/usr/bin/zenpmu-verify"
	chmod +x "$GUEST/usr/bin/zenpmu-verify"
	for program in ibs-workload zen-nodes zen-query zenpmu; do
		add_program "$BUILD/$program" "/usr/bin/$program"
	done
}

# add_perf ROOT
add_perf() {
	mkdir -p "$GUEST/usr/lib"
	cp -a "$1/usr/lib/zenpmu" "$GUEST/usr/lib"
	add_program "$1/usr/lib/zenpmu/bin/perf" /usr/lib/zenpmu/bin/perf
	cp -P "$1/usr/bin/zenpmu-perf" "$GUEST/usr/bin"
	ln -s /usr/bin/zenpmu-perf "$GUEST/usr/local/bin/perf"
}

# add_modules ROOT: those that the checks use, if the kernel has them as modules.
add_modules() {
	local module name
	while IFS= read -r module; do
		name=${module##*/}
		case $name in
		*.xz) xz -dc "$module" ;;
		*.zst) zstd -dc "$module" ;;
		*) zcat -f "$module" ;;
		esac >"$GUEST/modules/${name%%.*}.ko"
	done < <(find "$1/lib/modules" -name 'amd-uncore.ko*' -o -name 'msr.ko*' -o -name 'cpuid.ko*' ${HSMP:+-o -name 'amd_hsmp.ko*'})
}

pack_guest() {
	chmod -R go+rX "$GUEST"
	(cd "$GUEST" && find . | cpio --quiet -o -H newc -R 0:0) >"$1"
}
