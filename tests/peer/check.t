#!/bin/sh
# modrig check on Debian's module trees: no false alarm, planted faults found, real signatures.
# packages: jq openssl
# seconds: 15
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"
. "$top/tests/spoil.sh"

stage_tools
must cd "$scratch"

# check_all TREE [ARGUMENT...]
check_all() {
	root=$(lab path "$1") || bail_out "cannot fetch $1"
	headers=$(lab path "headers-$1") || bail_out "cannot fetch the headers of $1"
	shift
	run "$modrig_bin/modrig" check --root "$root" --symvers "$headers/Module.symvers" --all "$@"
}

for tree in amd64-6.1 amd64-6.12; do
	check_all $tree
	is "$status:$out$err" 0: "$tree: nothing is reported"
done

check_all armhf --json
is "$(jq -c '[.ok, .checked, .findings, .unverified]' "$out_file")" \
	"[true,$(find "$root" -name '*.ko' | wc -l),[],[]]" 'armhf: every module is checked, and passes'

must cp -R "$root" planted
vfat=$(find "$scratch/planted" -name vfat.ko)
spoil_crc "$vfat" fat_scan 4
spoil_crc "$vfat" kfree 4
check_all armhf --json --root planted
status_is 1 'armhf: planted CRCs fail the check'
is "$(jq -r '.findings[] | "\(.module) \(.kind) \(.message)"' "$out_file" | sed 's/, not.*//' | sort)" \
	'vfat symbol-version vfat and fat disagree about the version of: fat_scan (CRC 0x21212121
vfat symbol-version vfat and the kernel disagree about the version of: kfree (CRC 0x21212121' \
	'armhf: they are all that is found'

run "$modrig_bin/modrig" check --root "$(lab path s390x)" --all --json
is "$(jq -c '[.ok, .findings]' "$out_file")" '[true,[]]' 's390x: a big-endian tree passes'

# Signatures, as the kernel's own tool makes them.
root=$(lab path amd64-6.1)
certified() {
	run "$modrig_bin/modrig" check --root "$root" \
		--symvers "$(lab path headers-amd64-6.1)/Module.symvers" "$@"
}
new_key Ours
new_key Theirs
must openssl x509 -in Ours.pem -outform DER -out Ours.der
must objcopy "$root"/lib/modules/*/kernel/drivers/net/dummy.ko unsigned.ko
must cp unsigned.ko signed.ko
sign_module signed.ko Ours
must sed 's/Number of dummy/Amount of dummy/' signed.ko >altered.ko
must xz -k signed.ko
must cat Theirs.pem Ours.key Ours.pem >bundle.pem

for certificate in Ours.pem Ours.der bundle.pem; do
	certified --cert $certificate signed.ko signed.ko.xz
	is "$status:$out$err" 0: "$certificate vouches for what its key signed"
done
certified --cert Ours.der --cert Theirs.pem signed.ko
status_is 0 'certificates add up'
certified --cert Theirs.pem signed.ko
contains "$status $out" "1 signed.ko: error: dummy is signed by 'Ours', whose key is not trusted" \
	'another key is named'
certified --cert Ours.pem altered.ko
contains "$status $out" "1 altered.ko: error: dummy does not match its signature by 'Ours'" \
	'a change after signing is found'
certified --cert Ours.pem unsigned.ko
contains "$status $out" '1 unsigned.ko: error: dummy is not signed' 'as is no signature'
certified --cert Ours.key signed.ko
contains "$status $err" '1 modrig: ERROR: Ours.key: holds no X.509 certificate' 'a key is refused'

for tool in insmod rmmod modprobe depmod lsmod modinfo; do
	lacks "$(ldd "$modrig_bin/$tool")" libcrypto "$tool does not load libcrypto"
done
done_testing
