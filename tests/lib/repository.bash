# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Real dnf and apt, set up as docs/use/fleet.md says, with a scratch root in the current directory. The
# distribution there is a stand-in, which has a shell and only the names of the libraries.

# For setup_file. end_key stops the agent that gpg starts.
make_key() {
	export GNUPGHOME=$BATS_FILE_TMPDIR/gnupg KEY="Tester's key"
	mkdir -m 700 "$GNUPGHOME"
	gpg --batch --passphrase '' --quick-generate-key "$KEY" rsa2048 sign never 3>&-
}

end_key() {
	gpgconf --kill all
}

add_shell() {
	unshare -r true || skip "no user namespaces here"
	install -D "$(command -v busybox)" root/bin/sh
	mkdir -p root/dev
}

# use_dnf URL KEY_FILE RPM...: the distribution provides what these packages need.
use_dnf() {
	add_shell
	cat >stock.spec <<-EOF
		Name: kernel
		Version: 5.0
		Release: 1
		Summary: Stand-in
		License: GPL-2.0-only
		$(rpm -qp --nosignature --requires "${@:3}" | sed -n '/^rpmlib(/!s/^/Provides: /p' | sort -u)
		%description
		%files
	EOF
	rpmbuild -bb --quiet --define "_topdir $PWD/top" stock.spec
	mkdir repos
	echo "[main]" >dnf.conf
	scratch_dnf install top/RPMS/x86_64/*.rpm
	sed -n '/^\[zenpmu\]$/,/^```$/p' "$PROJECT/docs/use/fleet.md" |
		sed "\$d; s,^baseurl=.*,baseurl=$1,; s,^gpgkey=.*,gpgkey=file://$2," >repos/zenpmu.repo
}

scratch_dnf() {
	no_proxy=127.0.0.1 unshare -r dnf -y --config=dnf.conf --noplugins --installroot="$PWD/root" --releasever=9 \
		--setopt=reposdir="$PWD/repos" "$@" 3>&-
}

# use_apt FOLDER DEB...
use_apt() {
	local deb
	add_shell
	mkdir -p root/{etc/apt/{apt.conf.d,preferences.d},var/{lib/{dpkg,apt/lists/partial},cache/apt/archives/partial,log/apt}}
	printf '%s\n' 'Package: distribution' 'Status: install ok installed' 'Version: 1' 'Architecture: amd64' 'Maintainer: fixture' \
		'Description: stand-in' "Provides: $(for deb in "${@:2}"; do dpkg-deb -f "$deb" Depends; done | tr , '\n' |
			awk '{ print $1 " (= 99:0)" }' | sort -u | paste -sd,)" >root/var/lib/dpkg/status
	sed -n "/^deb \[/{s,/etc/apt/keyrings,$1,; s,https://[^ ]*,file:$1,; p}" "$PROJECT/docs/use/fleet.md" >root/etc/apt/sources.list
	printf '%s\n' "Dir \"$PWD/root\";" 'APT::Sandbox::User root;' \
		"DPkg::Options { \"--root=$PWD/root\"; \"--log=/dev/null\"; };" >apt.conf
}

scratch_apt() {
	APT_CONFIG=$PWD/apt.conf unshare -r apt-get -y "$@"
}
