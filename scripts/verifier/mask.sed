# SPDX-License-Identifier: GPL-2.0-only
# For sed -E. Masks addresses: those of memory undo KASLR, and those of a network are private.

# These IBS registers hold flags and latencies, and are the evidence. Newlines split what must
# stay into pieces that are too short to be masked.
s/^(ibs_(op|fetch)_(ctl|data[23]?):\s+[[:xdigit:]]{6})([[:xdigit:]]{5})/\1\n\4\n/

# A hex dump, with its column of characters
s/[[:xdigit:]]{4,}:? +([[:xdigit:]]{2} +){7}[[:xdigit:]]{2}\b.*/[bytes]/

# IPv4; IPv6 with "::"; whole IPv6, MAC, and InfiniBand's GUID and GID
s/[0-9]+(\.[0-9]+){3}/[address]/g
s/\b([[:xdigit:]]{1,4}:)+(:[[:xdigit:]]{1,4})+\b/[address]/g
s/\b([[:xdigit:]]{1,4}:)+:\B/[address]/g
s/\B:(:[[:xdigit:]]{1,4})+\b/[address]/g
s/([[:xdigit:]]{1,4}:){3,}[[:xdigit:]]{1,4}/[address]/g

# Memory. A decimal number of up to 15 digits is a count.
s/0[xX][[:xdigit:]]{6,}/[address]/g
s/(\b[1-9]|\.[0-9])([0-9]{6})([0-9])([0-9]{0,7})\b/\1\2\n\3\n\4/g
s/[[:xdigit:]]{8,}/[address]/g

s/\n//g
