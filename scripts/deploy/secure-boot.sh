# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Under Secure Boot the image must be signed with an enrolled key. Signed modules are not enough.

SECURE_BOOT_VARIABLE=/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c

has_secure_boot() {
	local state
	if command -v mokutil >/dev/null; then
		state=$(mokutil --sb-state 2>&1) || true
		[[ $state == *'SecureBoot enabled'* && $state != *'validation is disabled'* ]]
	else
		# Four bytes of attributes come first.
		[[ -e $SECURE_BOOT_VARIABLE && $(od -An -tu1 "$SECURE_BOOT_VARIABLE") == *' 1' ]]
	fi
}

check_secure_boot() {
	if [[ -z $SIGN_CERT ]]; then
		[[ -z $SIGN_KEY ]] || problem "SIGN_KEY= needs SIGN_CERT="
		! has_secure_boot || problem "Secure Boot is on and would reject the image: give SIGN_KEY= and SIGN_CERT=" \
			"of an enrolled key. Enrolling one with 'mokutil --import' needs the console"
		return 0
	fi
	have_programs openssl mokutil sbverify ${SIGN_KEY:+sbsign} || return 0
	[[ -z $SIGN_KEY || -f $SIGN_KEY ]] || problem "SIGN_KEY=$SIGN_KEY is not a file"
	if ! openssl x509 -inform DER -in "$SIGN_CERT" -out "$SCRATCH/cert.pem" 2>/dev/null; then
		problem "SIGN_CERT=$SIGN_CERT is not a certificate in DER form, as mokutil takes it"
	elif has_secure_boot && [[ ! $(mokutil --test-key "$SIGN_CERT" 2>&1) =~ is\ already\ (enrolled|in\ db) ]]; then
		problem "$SIGN_CERT is not enrolled; 'mokutil --import' needs the console at the next boot"
	fi
}

# sign_image IMAGE
sign_image() {
	[[ $SIGN_KEY ]] || return 0
	sbsign --key "$SIGN_KEY" --cert "$SCRATCH/cert.pem" --output "$SCRATCH/signed" "$1" || die "cannot sign $1"
	cp "$SCRATCH/signed" "$1"
}

# confirm_signature IMAGE
confirm_signature() {
	[[ -z $SIGN_CERT ]] || sbverify --cert "$SCRATCH/cert.pem" "$1" >&2 || problem "$1 is not signed with $SIGN_CERT"
}
