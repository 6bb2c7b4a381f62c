#!/bin/sh
# modrig lint finds each kind of fault, and nothing in sound files.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

echo kernel/serial.ko >"$modules/modules.builtin"
make_tree <<-EOF
	base.ko
	vfat.ko needs:base alias=fs-vfat
	helper.ko
	dummy.ko parmtype=numdummies:int parmtype=flag:bool "parm=list:Takes many" "softdep=pre: helper"
EOF
vendor=$root/usr/lib/modprobe.d
must mkdir -p "$vendor" "$root/etc/depmod.d" "$root/etc/modules-load.d"
must ln -s ../../lib/modules "$root/usr/lib/modules"
must ln -s ../usr/lib/modprobe.d "$root/lib/modprobe.d"

# lint_says STATUS OUTPUT DESCRIPTION [ARGUMENT...]: without advice, and with paths below the root.
lint_says() {
	want="$1 $2" title=$3
	shift 3
	run modrig lint --root "$root" "$@"
	is "$status $(sed "/^ /d; s|$conf/||g; s|$root||g" "$out_file")$err" "$want" "$title"
}

# finds LEVEL MESSAGE LINE...: the fault is on the first line.
finds() {
	level=$1 message=$2
	shift 2
	configure "$@"
	lint_says "$([ "$level" = error ] && echo 1 || echo 0)" "test.conf:1: $level: $message" "$*"
}

finds error "ignoring bad line starting with 'option': no rule starts with that word" 'option dummy flag'
finds error "ignoring 'list=\"x': its quote is never closed" 'options dummy list="x'
finds error "module 'dumy' is unknown; did you mean 'dummy'?" 'options dumy flag'
finds error "module 'nothing' is unknown to kernel $release" 'alias x nothing'
finds error "module 'helpr' is unknown; did you mean 'helper'?" 'softdep vfat post: helpr'
finds warning "module 'vfta' is unknown; did you mean 'vfat'?" 'blacklist vfta'
configure 'blacklist hopper' 'install fat /bin/true'
lint_says 0 "" "a blocked name that only resembles a module's is no slip" --strict
run modrig lint --root "$root" -v
contains "$out" "note: module 'hopper' is unknown; did you mean 'helper'?" "  though -v shows the likeness"
finds error "parameter 'numdumies' of dummy is unknown; did you mean 'numdummies'?" \
	'options net numdumies=1' 'alias net dummy'
finds error "parameter 'flag' of dummy (bool) cannot be '2': it takes y, n, 1, 0, on or off" \
	'options dummy flag=2'
finds error "'numdummies=1' for dummy conflicts with 'numdummies=2' at test.conf:2, which wins" \
	'options dummy numdummies=1' 'options dummy numdummies=2'
finds error "parameter 'ports' of serial has no effect: the module is built in" 'options serial ports=2'
finds error "'blacklist v*' has no effect: it takes no patterns" 'blacklist v*'
finds error "'fs_vfat' is itself an alias, and an alias is resolved only once" 'alias x fs-vfat'
finds warning "'fs_vfat' is an alias of vfat, and 'mask' takes a module's own name" 'mask fs-vfat'
finds warning "helper is blacklisted, but still loads as a dependency of dummy" 'blacklist helper'
finds warning "base is blacklisted, but still loads as a dependency of vfat" 'blacklist base'
contains "$out" "use 'mask base'" "  suggests a mask"
fails "--strict fails on a warning" modrig lint --root "$root" --strict
run modrig lint --root "$root" --json
matches "$out" '^\[\{"level":"warning","kind":"blacklisted-dependency",.*"line":1' "--json"
configure 'install dummy true' 'install dummy false'
lint_says 1 "test.conf:2: error: 'false' for dummy conflicts with 'true' at test.conf:1, which wins" \
	"a second install command"

configure 'options dummy numdummies=16 flag list=a list=b dyndbg' 'options dummy numdummies=0x10 flag=1' \
	'blacklist base,vfat' 'blacklist absent' 'install made-up true' 'alias x made-up' 'alias y off'
echo 'These files configure modules.' >"$conf/README"
lint_says 0 "" "sound rules"

printf 'options dumy a=1\noptions serial ports=1\nblacklist helper\noptions dummy numdummies=0\n' >"$vendor/a.conf"
lint_says 0 "" "a distribution's file may be for other kernels, and be overridden"
run modrig lint --root "$root" -v
contains "$out" "a.conf:1: note: module 'dumy'" "  which -v shows"
must mv "$vendor/a.conf" "$vendor/z.conf"
configure 'options dummy numdummies=2'
lint_says 1 "test.conf:1: error: 'numdummies=2' for dummy conflicts with 'numdummies=0' at /usr/lib/modprobe.d/z.conf:4, which wins" \
	"a distribution's file that is read later wins"
must mv "$vendor/z.conf" "$vendor/test.conf"
lint_says 0 "/usr/lib/modprobe.d/test.conf:1: warning: this file is ignored: it is shadowed by test.conf" \
	"a shadowed file, once though /lib leads to it too"
must rm "$vendor/test.conf"
printf '# Mine\nblacklist vfat\n' >"$conf/mine"
lint_says 1 "mine:2: error: this file is ignored: its name does not end in .conf" "a file without .conf"
lint_says 0 "" "  is read if it is named" "$conf/mine"
must mv "$conf/mine" "$conf/mine.conf.off"
lint_says 0 "mine.conf.off:2: warning: this file is ignored: its name does not end in .conf" "a file set aside"

echo 'serch updates' >"$root/etc/depmod.d/a.conf"
printf 'fs-vfat\ndumy\ndummy flg\n' | tee list >"$root/etc/modules-load.d/a.conf"
lint_says 1 "/etc/depmod.d/a.conf:1: error: ignoring bad line starting with 'serch'
/etc/modules-load.d/a.conf:2: error: module 'dumy' is unknown; did you mean 'dummy'?
/etc/modules-load.d/a.conf:3: error: parameter 'flg' of dummy is unknown; did you mean 'flag'?" \
	"depmod.d and lists are known by their directories" "$root/etc/depmod.d" "$root/etc/modules-load.d/a.conf"
run modrig lint --root "$root" --syntax=list list
contains "$out" "list:2: error: module 'dumy'" "or by --syntax"
fails "a missing file" modrig lint --root "$root" absent.conf
contains "$err" "absent.conf: No such file" "  is named"
lint_says 0 "warning: there are no modules in /lib/modules/0.0, so names and values are not checked" \
	"-k with a kernel that is not there" -k 0.0 "$conf/test.conf"
done_testing
