# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# With fips=1, dracut stops the boot unless a checksum of the image lies beside it.

. "$ROOT/scripts/deploy/arguments.sh"
. "$ROOT/scripts/deploy/grubenv.sh"

boots_with_fips() {
	[[ " $(running_arguments) " =~ \ fips(=1)?\  ]]
}

hmac_of() {
	echo "/boot/.vmlinuz-$1.hmac"
}

# check_fips CONFIG_FILE
check_fips() {
	boots_with_fips || return 0
	command -v sha512hmac >/dev/null || problem "this machine boots with fips=1, and lacks sha512hmac: install libkcapi-hmaccalc"
	[[ -z $1 ]] || grep -qx CONFIG_CRYPTO_FIPS=y "$1" || problem "this machine boots with fips=1, and the kernel lacks CONFIG_CRYPTO_FIPS"
}

# write_hmac RELEASE: only this machine's sha512hmac has the key that its dracut checks with.
write_hmac() {
	! boots_with_fips || sha512hmac "$(image_of "$1")" >"$(hmac_of "$1")" || die "cannot write $(hmac_of "$1")"
}
