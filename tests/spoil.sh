# shellcheck shell=sh
# Faults to plant in real modules. Source it after tests/lib.sh.

# spoil_crc FILE SYMBOL WORD-BYTES: in the __versions of a little-endian module, make the CRC that
# it expects of SYMBOL 0x21212121.
spoil_crc() {
	spoil_at=$(grep -boaP "$2\\x00{16}" "$1" | head -n 1 | cut -d : -f 1)
	[ -n "$spoil_at" ] || bail_out "$1 has no version for $2"
	printf '!!!!' | must dd of="$1" bs=1 seek=$((spoil_at - $3)) conv=notrunc status=none
}

# new_key NAME: makes NAME.key and NAME.pem, a certificate whose common name is NAME's base name.
new_key() {
	openssl req -x509 -newkey rsa:2048 -nodes -subj "/CN=${1##*/}" -keyout "$1.key" \
		-out "$1.pem" 2>/dev/null || bail_out "cannot make a key"
}

# sign_module FILE KEY-NAME: with the kernel's own signing tool.
sign_module() {
	must "$(lab path headers-amd64-6.1)/build/scripts/sign-file" sha256 "$2.key" "$2.pem" "$1"
}
