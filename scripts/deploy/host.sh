# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The back ends for this distribution. Both pairs have the same functions.

if [[ -e /etc/debian_version ]]; then
	. "$ROOT/scripts/deploy/dpkg.sh"
	. "$ROOT/scripts/deploy/debian-grub.sh"
else
	. "$ROOT/scripts/deploy/rpm.sh"
	. "$ROOT/scripts/deploy/bls.sh"
fi
