#!/bin/sh
# The modrig command itself, list, static-nodes, and JSON from lsmod and modprobe.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-END
	fat.ko
	vfat.ko needs:fat alias=fs-vfat parmtype=n:int
	fuse.ko alias=devname:fuse alias=char-major-10-229
	disk.ko alias=devname:a/b/disk alias=block-major-7-1
END

succeeds "--help" modrig --help
for command in $(echo "$out" | sed -n 's/^  \([a-z][-a-z]*\) .*/\1/p'); do
	succeeds "help $command" modrig help "$command"
	matches "$out" '^Usage: ' "starts with its usage"
	fails "$command refuses an unknown flag" modrig "$command" --no-such-flag
done
fails "no command" modrig
fails "an unknown command" modrig frobnicate
contains "$err" "invalid command 'frobnicate'" "is named"
run kmod -V
matches "$out" '^kmod version 34 .*modrig' "-V suits scripts, and says what this is"

configure 'options vfat n=1' 'install fuse /bin/true'
run probe -D --json vfat 'x=a b'
is "$out" '[{"name":"fat","action":"insmod","path":"'"$modules"'/fat.ko","command":null,"parameters":"","settings":[]},{"name":"vfat","action":"insmod","path":"'"$modules"'/vfat.ko","command":null,"parameters":"n=1 x=\"a b\"","settings":[{"name":"n","value":"1","file":"'"$conf"'/test.conf","line":1},{"name":"x","value":"a b","file":null,"line":null}]}]' \
	"modprobe -D --json"
run probe -D --json fuse
contains "$out" '"action":"install","path":"'"$modules"'/fuse.ko","command":"/bin/true"' "with a command"
run probe -qaR --json fs-vfat nosuch
is "$status $out" '1 [{"request":"fs-vfat","modules":["vfat"]},{"request":"nosuch","modules":[]}]' \
	"modprobe -R --json"
fails "--json alone" probe --json vfat
loaded_are '' "loads nothing"

must probe vfat
run kmod list
is "$out" "$(lsmod)" "list is lsmod"
echo 'fat 4096 1 vfat,[permanent], Loading 0x0 (OE+)' >"$kernel/proc/modules"
run lsmod --json
matches "$out" '^\[\{"name":"fat","size":[0-9]+,"references":1,"holders":\["vfat"\],"state":"loading","taints":"OE","permanent":true\}\]$' \
	"lsmod --json"

nodes() {
	kmod static-nodes --root "$root" "$@"
}

tmpfiles='c! /dev/fuse 0600 - - - 10:229
d /dev/a/b 0755 - - -
b! /dev/a/b/disk 0600 - - - 7:1'
run nodes --format=tmpfiles
is "$out" "$tmpfiles" "static-nodes for tmpfiles"
run nodes -f devname
is "$out" "$(grep -v '^#' "$modules/modules.devname")" "as devname"
run nodes
contains "$out" "$(printf 'Module: disk\n\tDevice node: /dev/a/b/disk\n\t\tType: block device\n\t\tMajor: 7\n\t\tMinor: 1')" \
	"for people"
run nodes --json
contains "$out" '[{"module":"fuse","name":"fuse","type":"character","major":10,"minor":229},' "as JSON"
succeeds "-o creates directories" nodes -f tmpfiles -o run/tmpfiles.d/nodes.conf
is "$out$(cat run/tmpfiles.d/nodes.conf)" "$tmpfiles" "and writes only there"
is "$(nodes -f tmpfiles -o /proc/self/fd/1)" "$tmpfiles" "-o /proc/self/fd/1"
fails "-o on a full disk" nodes -o /dev/full
fails "-o below a file" nodes -o run/tmpfiles.d/nodes.conf/x/y
fails "an unknown format" nodes -f xml

printf 'a a c1:2\r\nb b x1:2\nc c c1\nd d c1:99999999999\ne\033 e c1:2\nf f c1:2 more\ng g b3:4' >"$modules/modules.devname"
succeeds "bad lines" nodes -f devname
is "$out" "a a c1:2
g g b3:4" "are left out"
is "$(echo "$err" | sed 's/.*devname:\([0-9]*\): .*/\1/' | xargs)" "2 3 4 5 6" "each with a warning"
rm "$modules/modules.devname"
succeeds "a missing modules.devname" nodes
contains "$out$err" "WARNING: $modules/modules.devname not found" "draws a warning"
done_testing
