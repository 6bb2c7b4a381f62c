#!/bin/sh
# modrig lint and modrig params on real modules of each word size and byte order.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
kmod34=$(lab path kmod34) || bail_out "cannot fetch kmod 34"
echo 'options nfs enable_ino64=7 callback_tcpport=any' >"$scratch/nfs.conf"

for tree in amd64-6.12 armhf s390x; do
	root=$(lab path "indexed-$tree") || bail_out "cannot fetch $tree"
	run "$modrig_bin/modrig" lint --root "$root" "$kmod34/root/usr/lib/modprobe.d"
	is "$status $out$err" "0 " "$tree: nothing to say of Debian's own rules"

	fails "$tree: a bad value" "$modrig_bin/modrig" lint --root "$root" "$scratch/nfs.conf"
	contains "$out" "'enable_ino64' of nfs (bool) cannot be '7'" "$tree: its type is named"
	lacks "$out" callback_tcpport "$tree: a driver's own type is left to the kernel"

	run "$modrig_bin/modrig" params --root "$root" nfs
	contains "$out" "enable_ino64 (bool, can be changed at run time)" "$tree: a writable parameter"
	run "$modrig_bin/modrig" params --root "$root" dummy
	contains "$out" "numdummies (int, cannot be changed at run time)" "$tree: a fixed one"
done
done_testing
