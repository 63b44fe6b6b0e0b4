# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# An emulated host of ./make-host. Each test boots its disk as the one before left it.

# prepare_host rpm|debian [PACKAGE,...], for setup_file: it runs $OLD, and gets the packages of $NEW in /host.
prepare_host() {
	local format=${1/ian/} stock=$BATS_FILE_TMPDIR/stock
	export DISK=$BATS_FILE_TMPDIR/disk CPU=zen5 NODE_MIB=1536 TIMEOUT=2400 FILES OLD NEW
	SERIES=off BUILD=$stock zenpmu "$format" CONFIG=guest-server
	zenpmu "$format" CONFIG=guest-server
	"$PROJECT/tests/lib/make-host" "$1" "$stock/packages" "$DISK" "${@:2}"
	OLD=$(jq -r .release "$stock/packages/manifest.json") NEW=$(jq -r .release "$BUILD/packages/manifest.json")
	FILES=$(find "$BUILD/packages" -type f ! -name '*.src.rpm' ! -name '*-devel-*' ! -name '*-headers-*' -printf '%p:')
}

# on_host COMMAND: it ends at the first error. "snapshot" prints what an install may change.
on_host() {
	# shellcheck disable=SC2016 # for the guest's shell
	RUN='set -e
		snapshot() {
			find /boot /etc/{default,grub.d,kernel} -type f ! -name grubenv -exec md5sum {} + | sort
			grep -h "^[a-z].*=." /boot/grub*/grubenv || true
			ls /lib/modules
			if [[ -e /etc/debian_version ]]; then dpkg --get-selections; else rpm -qa | sort; fi
		}
		echo "running $(uname -r) with $(</proc/cmdline)"
		'$1 "$PROJECT/scripts/vm"
}

# admin_needs GROUP...: Debian's packages for as_admin. A guest has no network, so it gets what `make setup` would install.
admin_needs() {
	awk -v groups=" $* " 'index(groups, " " $1 " ") && $3 !~ /@/ { print $3 } END { print "passwd,sudo" }' "$PROJECT/scripts/configs/needs" |
		sort -u | paste -sd,
}

# as_admin COMMAND: as an ordinary user who may use sudo, in that user's own copy of the project.
as_admin() {
	local copy=$BATS_TEST_TMPDIR/project.tar
	tar -C "$PROJECT" -cf "$copy" --anchored --exclude=./build .
	FILES=$copy:${FILES:-} on_host 'if [[ ! -e ~admin ]]; then
			useradd -ms /bin/bash admin
			echo "admin ALL=NOPASSWD: ALL" >/etc/sudoers.d/admin
			runuser -l admin -c "mkdir zenpmu && tar -xmC zenpmu" </host/project.tar
		fi
		runuser -l admin -c '"$(printf %q "set -e; cd zenpmu; $1")"
}

# quoted PAGE FIRST [LAST]: the page's lines from one command to another, so that a test types what a reader does.
quoted() {
	awk -v first="$2" -v last="${3:-$2}" 'index($0, first) == 1 { on = 1 } on; on && index($0, last) == 1 { exit found = 1 }
		END { exit !found }' "$PROJECT/$1"
}

# keep_disk NAME: a copy to boot with DISK=$DISK.NAME.
keep_disk() {
	cp --sparse=always "$DISK" "$DISK.$1"
}
