#!/bin/sh
# /etc/modules outlives kmod. dpkg runs modrig-kmod's scripts and hooks in a scratch root, against a
# stand-in that deletes the file when it is purged; system/debian has the real kmod.
# seconds: 3
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/scripts/lib/common.sh"

root=$scratch/root
list=$root/etc/modules
keeper=usr/share/modrig-kmod/keep-modules

# pack NAME [FIELD...]: $scratch/NAME.deb, from the directory of that name.
pack() {
	name=$1
	shift
	printf '%s\n' "Package: $name" 'Version: 1' 'Architecture: all' 'Maintainer: none' \
		'Description: none' "$@" >"$scratch/$name/DEBIAN/control"
	must chmod -R 755 "$scratch/$name"
	quietly dpkg-deb -Znone -b "$scratch/$name"
}

make_packages() {
	must mkdir -p "$scratch/kmod/DEBIAN" "$scratch/modrig-kmod/DEBIAN"
	cat >"$scratch/kmod/DEBIAN/postrm" <<-'END'
		#!/bin/sh
		[ "$1" != purge ] || rm -f "${DPKG_ROOT:?}/etc/modules"
	END
	pack kmod
	for script in preinst postinst postrm; do
		must cp "$top/debian/modrig-kmod.$script" "$scratch/modrig-kmod/DEBIAN/$script"
	done
	must install -D "$top/debian/extra/keep-modules" "$scratch/modrig-kmod/$keeper"
	pack modrig-kmod 'Conflicts: kmod' 'Replaces: kmod'
}

# in_root DPKG-ARGUMENT...: dpkg reads no hooks below --root, so they come from $HOME.
in_root() {
	HOME=$scratch PATH=$PATH:/usr/sbin:/sbin dpkg --root="$root" --log=/dev/null \
		--force-not-root --force-script-chrootless "$@"
}

start_with_kmod() {
	rm -rf "$root"
	must mkdir -p "$root/etc" "$root/var/lib/dpkg"
	quietly in_root -i "$scratch/kmod.deb"
	echo loop >"$list"
}

replace_kmod() {
	quietly in_root -i "$scratch/modrig-kmod.deb"
}

# list_is TEXT DESCRIPTION: and nothing lies beside it.
list_is() {
	is "$(ls "$root/etc"): $(cat "$list")" "modules: $1" "$2"
}

make_packages
must sed "s|/$keeper|$root&|" "$top/debian/extra/dpkg.cfg.d/modrig-kmod" >"$scratch/.dpkg.cfg"

start_with_kmod
replace_kmod
list_is loop "replacing kmod leaves the list alone"
must sed -i s/loop/dummy/ "$list"
must chmod 600 "$list"
succeeds "kmod is purged" in_root --purge kmod
list_is dummy "the list stays, as last edited"
is "$(stat -c '%a %h' "$list")" '600 1' "with its mode"

start_with_kmod
echo 'kmod purge' | quietly in_root --set-selections
replace_kmod
is "$(in_root --get-selections | cut -f 1)" modrig-kmod "dpkg can purge kmod as it replaces it"
list_is loop "and the list stays"

start_with_kmod
replace_kmod
must ln -sf /srv/modules "$list"
quietly in_root --purge kmod
is "$(readlink "$list")" /srv/modules "a link stays a link"

start_with_kmod
replace_kmod
must rm "$list"
succeeds "kmod is purged after the administrator deleted the list" in_root --purge kmod
is "$(ls "$root/etc")" '' "which does not come back"
replace_kmod
list_is '# Kernel modules to load at boot, one on each line.' "installing makes a missing list"

start_with_kmod
replace_kmod
quietly in_root --remove modrig-kmod
list_is loop "removing modrig-kmod leaves only the list"
succeeds "the hooks do not fail without it" in_root --purge kmod
is "$(ls "$root/etc")" '' "nor keep the list"

must rm "$scratch/.dpkg.cfg"
start_with_kmod
echo 'kmod purge' | quietly in_root --set-selections
quietly in_root --unpack "$scratch/modrig-kmod.deb"
quietly in_root --remove modrig-kmod
list_is loop "an installation that is given up still brings the list back"
done_testing
