#!/bin/sh
# jq parses every JSON output, whatever bytes a module holds, and dot renders the graph.
# packages: graphviz jq
# seconds: 10
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
PATH=$modrig_bin:$PATH
tree=$(lab path amd64-6.1) || bail_out "cannot fetch amd64-6.1"
release=$(lab release amd64-6.1)
root=$scratch/root
modules=$root/lib/modules/$release
must mkdir -p "$modules" "$root/etc/modprobe.d"
must cd "$tree/lib/modules/$release"
must cp modules.builtin* kernel/fs/fat/fat.ko kernel/fs/fat/vfat.ko "$modules"

# A quote, a backslash, controls, and UTF-8 that is cut short, overlong and a surrogate.
must sed -z 's/Number of dummy/"\\\x1b\n\x7f\xc3(\xc0\xaf\xed\xa0\x80\xff\xc3\xa9/
	s/^rtnl_lock$/"\\\x1b\n\xff\xc3(\xc0\xaf/; s/^\.comment$/"\\\x1b\n\xff\xc3(\xc0/' \
	kernel/drivers/net/dummy.ko >"$modules/dummy.ko"
must cd "$scratch"
must depmod -b "$root" "$release" 2>/dev/null
printf 'options dummy numdummies=\377\\\\\033\nalias odd* vfat\nbad\377\033 line\n' >"$root/etc/modprobe.d/odd.conf"
odd=$(printf 'odd\377"\\&amp;\\N\033')

# parses TEST COMMAND...: its output is UTF-8, and one JSON value that passes jq's TEST.
parses() {
	filter=$1
	shift
	"$@" --json --root "$root" >output 2>/dev/null
	if iconv -f UTF-8 -t UTF-16 output >/dev/null && ! tr -d '\n' <output | grep -q '[[:cntrl:]]' &&
		jq -es "length == 1 and (.[0] | $filter)" output >/dev/null; then
		pass "$1 $2"
	else
		fail "$1 $2" "$(head -c 2000 output)"
	fi
}

parses '.[0].parameters[0].description == "\"\\\u001b\n\u007fÃ(À¯í\u00a0\u0080ÿé pseudo devices" and .[1].builtin' \
	modinfo dummy 8250
parses '.[0].settings[0].value == "ÿ\\\u001b"' modprobe -D dummy
parses '.[0].modules == ["vfat"]' modprobe -R "$odd"
parses '[.[0].imports[].name, .[0].sections[].name | select(contains("ÿ"))] | length == 2' \
	modrig inspect dummy
parses '[.nodes[].kind] == ["alias", "module", "module"]' modrig graph "$odd"
parses '. == []' modrig static-nodes
parses 'tostring | contains("ÿ")' modrig params dummy
parses 'tostring | contains("ÿ")' modrig lint
parses 'tostring | contains("ÿ")' modrig check --symvers "$(lab path headers-amd64-6.1)/Module.symvers" dummy

modrig graph --dot --root "$root" "$odd" >odd.dot 2>/dev/null
succeeds "dot renders odd names" dot -Tsvg odd.dot
is "$err" '' "without a warning"
contains "$out" '>odd\xff&quot;\&amp;amp;\N\x1b<' "as they are"
modrig graph --dot --root "$(lab path indexed-amd64-6.1)" --reverse sunrpc >real.dot
succeeds "dot renders a real graph" dot -Tsvg real.dot
contains "$out" '>nfsv4<' "with its modules"
done_testing
