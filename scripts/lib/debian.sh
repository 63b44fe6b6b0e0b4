# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Downloads from Debian with an apt state of our own: no root, and the machine's lists stay as
# they are. apt checks the archive's signature and each file's checksum.

apt_options=()

# The archive from which this machine gets its own suite.
debian_mirror() {
	local suite
	suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	# shellcheck disable=SC2016 # apt's format fields
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk -v suite="$suite" '$1 == suite && !found++ { print $2 }' | grep . ||
		die "apt has no source for $suite, so no Debian mirror is known"
}

# open_suite SUITE...: points private_apt at them or, if SUITE is empty, at the machine's own sources.
open_suite() {
	local state=$SCRATCH/apt-${1:-own} mirror suite
	apt_options=(-o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state/cache"
		-o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none
		-o Acquire::Retries=3)
	mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
	if [[ $1 ]]; then
		mirror=$(debian_mirror)
		for suite; do
			printf "%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n" \
				deb "$mirror" "$suite" deb-src "$mirror" "$suite"
		done >"$state/sources.list"
		apt_options+=(-o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-)
	fi
	# A third party's source that fails is no reason to stop; a missing package will be.
	private_apt update >/dev/null || say "some package lists could not be read"
}

private_apt() {
	timeout 1800 apt-get -qq "${apt_options[@]}" "$@"
}

# download_debs DIR PACKAGE...
download_debs() {
	(cd "$1" && private_apt download "${@:2}" >&2) || die "cannot download ${*:2}"
}

# unpack_debs DIR PACKAGE...: prints the versions that it took.
unpack_debs() {
	local downloads deb
	downloads=$(mktemp -d -p "$SCRATCH")
	download_debs "$downloads" "${@:2}"
	for deb in "$downloads"/*.deb; do
		dpkg-deb -x "$deb" "$1"
		# shellcheck disable=SC2016 # dpkg's format fields
		dpkg-deb -W --showformat '${Package} ${Version}\n' "$deb"
	done
	rm -r "$downloads"
}
