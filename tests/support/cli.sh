# shellcheck shell=sh
# shellcheck disable=SC2034 # the variables are for the tests
# For tests/cli: the TAP harness, the tools on the fake kernel in PATH, and an empty tree.
#
#   $root     a root directory           $modules  its /lib/modules/$release
#   $conf     its /etc/modprobe.d        $kernel   the state that fake_kernel.h describes

. "${top:?}/tests/lib.sh"

support=${MODRIG_BUILD:?set it to the build directory, or run make check}/tests/support
release=6.1.0-test
root=$scratch/root
modules=$root/lib/modules/$release
conf=$root/etc/modprobe.d
kernel=$scratch/kernel
bin=$scratch/bin
FAKE_KERNEL=$kernel
PATH=$bin:$PATH
export FAKE_KERNEL PATH

# Without it PATH would lead to the tools of this machine.
[ -x "$support/tools" ] || bail_out "$support/tools has not been built"

must mkdir -p "$modules" "$conf" "$kernel/script" "$kernel/proc" "$kernel/sys/module" "$bin"
must cd "$scratch"
for tool in depmod insmod kmod lsmod modinfo modprobe modrig rmmod; do
	if [ -z "${EMULATOR-}" ]; then
		must ln -s "$support/tools" "$bin/$tool"
	else
		printf '#!/bin/sh\nexec %s "%s" %s "$@"\n' "$EMULATOR" "$support/tools" "$tool" >"$bin/$tool"
		must chmod +x "$bin/$tool"
	fi
done

# make_modules [DIRECTORY] <SPECS: a line "PATH SPEC" for each; module.h has the words.
# shellcheck disable=SC2120 # the argument is optional
make_modules() {
	# shellcheck disable=SC2086 # the emulator may have arguments
	must ${EMULATOR-} "$support/make-modules" "${1:-$modules}"
}

# make_tree <SPECS: the same in $modules, added to modules.order and indexed.
make_tree() {
	cat >"$scratch/specs"
	make_modules <"$scratch/specs"
	sed -n 's/^[[:space:]]*\([^#[:space:]]*\.ko\).*/\1/p' "$scratch/specs" >>"$modules/modules.order"
	: >>"$modules/modules.builtin"
	: >>"$modules/modules.builtin.modinfo"
	must depmod -b "$root" "$release"
}

# configure LINE...: the whole of the modprobe configuration, in $conf/test.conf.
configure() {
	printf '%s\n' "$@" >"$conf/test.conf"
}

# probe ARGUMENT...: modprobe on the test's tree and configuration.
probe() {
	modprobe -d "$root" -C "$conf" "$@"
}

# reboot: a fresh kernel.
reboot() {
	rm -rf "$kernel"
	must mkdir -p "$kernel/script" "$kernel/proc" "$kernel/sys/module"
}

# loaded_are 'NAME...' DESCRIPTION: in the order of loading.
loaded_are() {
	: >>"$kernel/loaded"
	is "$(paste -s -d ' ' "$kernel/loaded")" "$1" "$2"
}

# calls_are 'CALL; CALL...' DESCRIPTION: the system calls since the last look.
calls_are() {
	: >>"$kernel/calls"
	calls=$(sed '$!s/$/;/' "$kernel/calls" | paste -s -d ' ' -)
	forget_calls
	is "$calls" "$1" "$2"
}

forget_calls() {
	: >"$kernel/calls"
}

# prints TEXT DESCRIPTION COMMAND...: it succeeds with this output, where $modules/ is left out, and
# with no message.
prints() {
	expected=$1 description=$2
	shift 2
	run "$@"
	is "$status:$err:$(sed "s|$modules/||" "$out_file")" "0::$expected" "$description"
}

# refuses MESSAGE DESCRIPTION COMMAND...: it exits with 1, no output and a message that holds this.
refuses() {
	expected=$1 description=$2
	shift 2
	run "$@"
	case $status:$out:$err in
	1::*"$expected"*) pass "$description" ;;
	*) fail "$description" "want: '$expected'" "status: $status" "stdout: $out" "stderr: $err" ;;
	esac
}

# silently STATUS DESCRIPTION COMMAND...: it exits so, and says nothing.
silently() {
	expected=$1 description=$2
	shift 2
	run "$@"
	is "$status:$out:$err" "$expected::" "$description"
}

# built_in NAME [ALIAS]: call it before make_tree.
built_in() {
	echo "kernel/$1.ko" >>"$modules/modules.builtin"
	printf '%s\0' "$1.license=GPL" ${2:+"$1.alias=$2"} >>"$modules/modules.builtin.modinfo"
}

# has_codec ZLIB|XZ|ZSTD: whether this build has it.
has_codec() {
	grep -q "^#define HAVE_$1 " "$MODRIG_BUILD/config.h"
}
