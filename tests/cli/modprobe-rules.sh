#!/bin/sh
# modprobe: install commands, softdeps and masks.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-EOF
	kernel/base.ko
	kernel/early.ko alias=helper
	kernel/late.ko
	kernel/extra.ko
	kernel/plain.ko needs:base alias=plain-alias parmtype=s:charp parmtype=t:charp
	kernel/soft.ko "softdep=pre: helper absent" "softdep=post: late" weakdep=extra
	kernel/upper.ko needs:soft
EOF

# given LINE...: a fresh kernel with this configuration.
given() {
	reboot
	configure "$@"
}

given
silently 0 "a module with softdeps" probe soft
loaded_are 'early soft late' "has all its lines merged; a weakdep does not load"
given 'softdep soft pre: extra'
run probe upper
matches "$(paste -s "$kernel/loaded")" '^(early.extra|extra.early).soft.late.upper$' \
	"an administrator's line adds to them, also in a dependency"
given 'softdep soft pre: post:'
run probe soft
loaded_are soft "empty lists cancel the module's own"
given 'softdep base pre: extra' 'softdep extra pre: base post: plain' 'softdep plain pre: plain'
silently 0 "a loop of softdeps" probe plain
is "$(sort "$kernel/loaded" | paste -s -d ' ')" 'base extra plain' "loads each once"
given
echo ENODEV >"$kernel/script/early.load"
silently 0 "a failed softdep" probe soft
loaded_are 'soft late' "does not matter"
given
echo ENODEV >"$kernel/script/soft.load"
fails "a failed module" probe soft
loaded_are early "gets no post softdeps"
given 'blacklist early'
run probe soft
loaded_are 'early soft late' "the blacklist does not reach softdeps"
given
run probe -i soft
loaded_are soft "-i drops the module's softdeps"
given
run probe -i upper
loaded_are 'early soft late upper' "but not its dependencies'"

# shellcheck disable=SC2016 # for the command's shell
given 'install plain echo ran $MODPROBE_MODULE'
prints 'ran plain' "an install command" probe plain-alias
loaded_are base "runs in place of the load, after the dependencies"
prints "install echo ran \$MODPROBE_MODULE " "-n does not run it" probe -nv plain
silently 0 "--ignore-install" probe --ignore-install plain
silently 0 "nor is it run for a loaded module" probe plain
given 'install soft echo ran'
prints ran "it runs for a module with softdeps" probe soft
loaded_are 'early late' "which go around it"
given 'install virtual echo ran' 'install pl* echo first' 'install plain echo second'
prints ran "it needs no module" probe virtual
prints first "the first matching line counts" probe plain
given 'install base exit 3'
refuses 'exited with status 3' "a command that fails" probe plain
loaded_are '' "stops the load"
# shellcheck disable=SC2016 # for the command's shell
given 'install base kill -KILL $$'
refuses 'killed by signal 9' "a command that dies" probe base
given "install base modprobe -d $root base"
refuses 'may lack --ignore-install' "a command that runs itself" probe base

given "install plain modprobe -d $root -i plain \$CMDLINE_OPTS" 'options base x=1'
run probe -v plain 's=a b'
calls_are 'finit base 0 x=1; finit plain 0 s="a b"' "a command passes the parameters on"
contains "$out" "plain.ko s=" "and its modprobe inherits -v"
mkdir "it's here"
# shellcheck disable=SC2016 # for the command's shell
printf '%s\n' 'install outer modprobe inner' 'install inner echo reached' >"it's here/a.conf"
prints reached "and -C, whatever its path" modprobe -d "$root" -C "it's here" outer

given 'softdep plain post: late' 'mask base'
for name in base plain plain-alias symbol:base_api; do
	refuses "'base' is masked by $conf/test.conf:2" "mask refuses $name" probe $name
done
calls_are '' "before anything loads"
given 'mask early'
silently 0 "a masked softdep" probe soft
loaded_are 'soft late' "is skipped"
given 'mask soft'
fails "a masked dependency" probe -i -f upper
calls_are '' "keeps its softdeps from loading too"

given
i=0
while [ $i -lt 80 ]; do
	printf 'install m%d true\nsoftdep m%d pre: m%d\n' $i $i $((i + 1))
	i=$((i + 1))
done >"$conf/test.conf"
refuses 'softdeps go more than 64 deep' "softdeps past the limit" probe m0
refuses 'softdeps go more than 64 deep' "also for a removal" probe -r m0

done_testing
