#!/bin/sh
# Fails each allocation, open, read, write, sync and rename in turn. Every run must give the right
# result or a clear error, without a crash, a leak or a half-written file.
# seconds: 70
# shellcheck disable=SC2317 # functions are called by name
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/scripts/lib/common.sh"
quietly make -C "${MODRIG_BUILD:?}" tests/support/tools tests/support/make-modules
. "$top/tests/support/cli.sh"
. "$top/tests/suites/build.sh"

NOT_REACHED=97

# Fortified calls have other names, which would escape the faults.
variant_target=tests/faults/tools
build_variant faults CFLAGS=-g CPPFLAGS='-DARENA_SHARED_BLOCK_BYTES=0 -U_FORTIFY_SOURCE' \
	--disable-hardening || bail_out "no tools to test"
must mkdir faulty
for tool in depmod insmod lsmod modinfo modprobe modrig rmmod; do
	must ln -s "$variant/tests/faults/tools" "faulty/$tool"
done

# A case says how to "reset" before a run, what its "effect" was, and whether a failed run has
# left things "sound".
plain_case() {
	reset() { :; }
	effect() { :; }
	sound() { :; }
}

attempt() {
	reset
	FAULT=$fault "faulty/$tool" "$@" >got 2>errors
	status=$?
}

is_right() {
	effect >>got
	cmp -s got wanted
}

# each_fault DESCRIPTION TOOL ARGUMENT...
each_fault() {
	description=$1 tool=$2 fault=0
	shift 2
	attempt "$@"
	is "$status" 0 "$description: works, and frees everything"
	effect >>got
	cp got wanted

	fault=short
	attempt "$@"
	is_right
	is "$status $?" '0 0' "$description: the same with short and interrupted transfers"

	fault=0 refusals=0
	while fault=$((fault + 1)) && attempt "$@" && [ "$status" -ne $NOT_REACHED ]; do
		case $status in
		0) is_right ;;
		1) [ -s errors ] && sound && refusals=$((refusals + 1)) ;;
		*) false ;;
		esac || break
	done
	if [ "$status" -eq $NOT_REACHED ] && [ "$refusals" -gt 0 ]; then
		pass "$description: survives each of $((fault - 1)) faults"
	else
		fail "$description: survives each fault" "FAULT=$fault: status $status" \
			"$(cat errors)" "$(diff wanted got | head)"
	fi
}

echo kernel/inside.ko >"$modules/modules.builtin"
printf 'inside.alias=within\0inside.license=GPL\0' >"$modules/modules.builtin.modinfo"
make_tree <<-'END'
	kernel/base.ko.xz parmtype=n:int export:base_call,crc=1
	kernel/helper.ko.zst alias=help-* firmware=blob.bin
	kernel/user.ko needs:base alias=pci:v1d* "softdep=pre: help-me" parmtype=s:charp signature:dummy
	kernel/late.ko.gz alias=devname:late alias=char-major-1-2
END
must cp -a "$modules" old-indexes
echo 'extra/added.ko needs:user' | make_modules
must mkdir -p "$root/lib/firmware" "$root/etc/depmod.d"
echo blob >"$root/lib/firmware/blob.bin"
echo 'search extra built-in' >"$root/etc/depmod.d/search.conf"
configure 'options base n=1 # comment' 'softdep user post: late' 'alias mine user' 'blacklist x'
must depmod --root "$root" "$release"
must cp -a "$modules" new-indexes
export MODRIG_CACHE_DIR="$scratch/cache"

reset() {
	cp old-indexes/modules.* "$modules"
	rm -rf cache
}
effect() { ls -A "$modules" && cat "$modules"/modules.*; }
sound() {
	# shellcheck disable=SC2045 # plain names, hidden ones among them
	for name in $(ls -A "$modules"); do
		[ -d "$modules/$name" ] || cmp -s "$modules/$name" "old-indexes/$name" ||
			cmp -s "$modules/$name" "new-indexes/$name" || return
	done
}
each_fault depmod depmod -j 1 --root "$root" "$release"
must cp new-indexes/modules.* "$modules"

plain_case
each_fault 'modprobe -D' modprobe --root "$root" -D mine 's=a b'
each_fault 'modprobe -c' modprobe --root "$root" -c
each_fault modinfo modinfo --root "$root" user base helper late within

each_fault 'modrig inspect' modrig inspect --root "$root" user

# A failed bundle may lack files, but each that it has is whole.
must modrig bundle --root "$root" -o whole-bundle user
reset() { rm -rf bundle cache; }
effect() { diff -r whole-bundle bundle; }
sound() { [ ! -e bundle ] || ! diff -r whole-bundle bundle | grep -qv '^Only in whole-bundle'; }
each_fault 'modrig bundle' modrig bundle --root "$root" -o bundle user
plain_case

# A softdep may fail without failing the load, so only what is required counts.
reset() { rm -rf "$kernel" && mkdir "$kernel"; }
effect() { grep -E ' (base|user) ' "$kernel/calls"; }
each_fault modprobe modprobe -d "$root" -C "$conf" --strict pci:v1d2 's=a b'
each_fault insmod insmod "$modules/kernel/base.ko.xz" n=2

reboot
must probe user
must cp -a "$kernel" loaded-kernel
reset() { rm -rf "$kernel" && cp -a loaded-kernel "$kernel"; }
effect() { ! grep -x user "$kernel/loaded"; }
each_fault 'modprobe -r' modprobe -d "$root" -C "$conf" -r user

plain_case
each_fault lsmod lsmod
must mkdir -p "bare/lib/modules/$release"
must cp -a "$modules/kernel" "bare/lib/modules/$release"
each_fault 'modprobe without an index' modprobe --root bare -D pci:v1d2

# still_fails DESCRIPTION TOOL ARGUMENT...: an explanation may be cut short, but is never a crash.
still_fails() {
	description=$1 tool=$2 fault=0
	shift 2
	while attempt "$@" && [ "$status" -eq 1 ]; do
		fault=$((fault + 1))
	done
	is "$status" $NOT_REACHED "$description: fails cleanly under each of $((fault - 1)) faults"
}

make_modules . <<-'END'
	lost.ko import:base_call,crc=2 import:malloc
	old.ko "vermagic=5.0 preempt "
END
printf '0x1\tprintk\tvmlinux\tEXPORT_SYMBOL\n' >symvers
reset() { rm -rf "$kernel" && cp -a loaded-kernel "$kernel"; }
still_fails check modrig check --root "$root" --symvers symvers user usre ./lost.ko ./old.ko
still_fails 'a refused import' insmod lost.ko
still_fails 'a refused vermagic' insmod old.ko
plain_case

for command in 'modprobe -c' 'modinfo user' 'depmod -n'; do
	# shellcheck disable=SC2086 # a tool and its option
	$command --root "$root" >/dev/full 2>errors
	is "$? $(grep -c 'No space left' errors)" '1 1' "$command: a failed write to standard output fails"
done
done_testing
