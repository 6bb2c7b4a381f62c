#!/bin/sh
# What modrig-kmod's installation script does about /etc/modules, in a scratch root.
# seconds: 1
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"

list=$scratch/etc/modules
copy=$scratch/var/backups/etc-modules

install_package() {
	succeeds "$1" env DPKG_ROOT="$scratch" sh "$top/debian/modrig-kmod.postinst" configure
}

must mkdir -p "$scratch/etc/init.d"
must touch "$scratch/etc/init.d/kmod"
install_package "it installs without a list"
succeeds "and makes one" test -f "$list"
install_package "it installs with a list of comments"
is "$out$err" '' "in silence"

echo ' loop' >>"$list"
install_package "it installs with a module listed"
contains "$out" 'Purging kmod would delete /etc/modules' "and warns"
same_file "$copy" "$list" "and keeps a copy"

must rm "$list" "$scratch/etc/init.d/kmod"
echo dummy >"$list"
install_package "it upgrades after kmod is purged"
is "$out$err" '' "in silence"
contains "$(cat "$copy")" loop "and leaves the copy alone"
done_testing
