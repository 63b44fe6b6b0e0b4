# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Small Debian systems, for chroots and disks.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/debian.sh"

# bootstrap_debian SUITE PACKAGE,... [MMDEBSTRAP_OPTION...] DIR: fills DIR/root.
bootstrap_debian() {
	local dir=${*: -1} mirror
	mirror=$(debian_mirror)
	logged "installing Debian $1" "$CACHE/logs/bootstrap-$1.log" mmdebstrap --variant=essential --include="$2" \
		--dpkgopt='path-exclude=/usr/share/'{doc,info,locale}'/*' "${@:3:$#-3}" "$1" "$dir/root.tar" "$mirror"
	mkdir "$dir/root"
	tar -xf "$dir/root.tar" -C "$dir/root" --no-same-owner --exclude='./dev/*'
	rm "$dir/root.tar"
}
