#!/bin/sh
# inspect against readelf, graph against the modules' own depends=, and signatures against kmod.
# packages: binutils jq openssl
# seconds: 30
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
kmod34=$(lab path kmod34) || bail_out "cannot fetch kmod 34"
must cd "$scratch"

# Both print "name type size flags align" for each section of each file.
our_sections() {
	xargs "$modrig_bin/modrig" inspect --root "$root" | awk '
		/^Sections/ { getline; inside = 1; next }
		/^$/ { inside = 0 }
		inside { printf "%s %s %06x %s %s\n", $6, $5, $1, $3, $2 }'
}

their_sections() {
	xargs readelf -SW | sed -n 's/^ *\[ *[1-9][0-9]*\] //p' |
		awk '{ print $1, $2, $5, NF == 10 ? $7 : "-", $NF }'
}

for tree in amd64-6.1 armhf; do
	root=$(lab path "indexed-$tree") || bail_out "cannot fetch $tree"
	find -L "$root/lib/modules" -name '*.ko' | sort >files
	our_sections <files >got
	their_sections <files >want
	must test "$(wc -l <want)" -gt 50000
	same_file got want "$tree: the sections of every module agree with readelf"

	# shellcheck disable=SC2046 # a list of names
	"$modrig_bin/modrig" graph --json --root "$root" $(sed 's|.*/||' files) | jq -r '
		.nodes[] | .name as $user | .edges[] | select(.reason == "symbols") |
		"\($user) \(.name) \(.symbols != [])"' | sort >got
	xargs "$kmod34/bin/modinfo" <files | tr - _ | awk '
		$1 == "depends:" { count = split($2, needed, ",") }
		$1 == "name:" { while (count) print $2, needed[count--], "true" }' | sort >want
	must test "$(wc -l <want)" -gt 1000
	same_file got want "$tree: the graph has exactly the edges that the build recorded"
done

# sign OUTPUT SUBJECT OPTION...: as the kernel's sign-file does, with a new certificate.
sign() {
	output=$1
	must openssl req -x509 -new -key key.pem -utf8 -subj "$2" -set_serial 0x8001 -out cert.pem
	shift 2
	must openssl cms -sign -binary -outform DER -signer cert.pem -inkey key.pem \
		-in unsigned.ko -out message "$@"
	size=$(wc -c <message)
	{
		cat unsigned.ko message
		printf '\0\0\2\0\0\0\0\0\0\0%b%b' "\\0$(printf %o $((size / 256)))" "\\0$(printf %o $((size % 256)))"
		echo '~Module signature appended~'
	} >"$output"
}

agrees() {
	"$modrig_bin/modinfo" "$1" >got
	"$kmod34/bin/modinfo" "$1" >want
	must grep -q '^signature:' want
	same_file got want "$2"
}

root=$(lab path amd64-6.1) || bail_out "cannot fetch amd64-6.1"
must objcopy "$root"/lib/modules/*/kernel/drivers/net/dummy.ko unsigned.ko
must openssl genrsa -out key.pem 2048 2>/dev/null
for hash in sha1 sha224 sha384 sha512; do
	sign m.ko '/O=Boards/CN=Signing key/OU=Later' -md "$hash" -nocerts -noattr
	agrees m.ko "a signature with $hash"
done
sign m.ko '/O=Boards/OU=Prüfung'
agrees m.ko "one with its certificate and attributes, and no common name"
must openssl ecparam -genkey -name secp384r1 -out key.pem
sign m.ko /CN=Curve -nocerts -noattr
agrees m.ko "an ECDSA signature"
sign m.ko /CN=Curve -nocerts -noattr -keyid
is "$("$modrig_bin/modinfo" -F sig_key m.ko)" \
	"$(openssl x509 -in cert.pem -noout -ext subjectKeyIdentifier | sed -n '2s/ //gp')" \
	"one that names its key by identifier"
{
	cat unsigned.ko
	printf 'Vendor\1\2value\1\4\1\6\2\0\0\0\0\0\0\5~Module signature appended~\n'
} >m.ko
agrees m.ko "the old trailer"
done_testing
