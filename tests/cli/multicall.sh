#!/bin/sh
# The modrig program as each tool, and its links.
# shellcheck disable=SC2317 # the harness calls the functions
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

echo kernel/one.ko | make_tree
succeeds "the first argument names a tool" modrig modprobe -d "$root" one -C "$conf"
loaded_are one "which takes options after operands, as it does alone"
fails "a tool that fails" modrig rmmod absent
contains "$err" 'rmmod: ERROR' "speaks in its own name"

mkdir -p stage/usr/bin stage/usr/binary stage/sbin
cp "$support/tools" stage/usr/bin/modrig
install_links() {
	# shellcheck disable=SC2086 # the emulator may have arguments
	${EMULATOR-} stage/usr/bin/modrig install-links "$@"
}

for pair in usr/bin:modrig sbin:../usr/bin/modrig usr/binary:../bin/modrig usr:bin/modrig; do
	succeeds "links in ${pair%:*}" install_links "stage/${pair%:*}"
	is "$(readlink "stage/${pair%:*}/lsmod")" "${pair#*:}" "are relative"
done
is "$(find stage/sbin -type l | sed 's|.*/||' | sort | xargs)" \
	'depmod insmod lsmod modinfo modprobe rmmod' "there is one for each tool"

ln -sf busybox stage/sbin/modprobe
rm stage/sbin/insmod
echo precious >stage/sbin/insmod
fails "a file is in the way" install_links stage/sbin
is "$(cat stage/sbin/insmod)" precious "it is kept"
is "$(readlink stage/sbin/modprobe)" ../usr/bin/modrig "but another program's link is replaced"
succeeds "--force" install_links --force stage/sbin
is "$(readlink stage/sbin/insmod)" ../usr/bin/modrig "replaces the file too"
fails "a missing directory is refused" install_links nowhere
contains "$err" 'nowhere: No such file' "by name"
done_testing
