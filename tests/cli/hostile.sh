#!/bin/sh
# Names that anyone can choose stay names, and text from a module stays text.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

escape=$(printf '\033')
make_tree <<-'EOF'
	kernel/base.ko alias=fs-base
	kernel/forger.ko "alias=x forger\nalias forged base" "softdep=pre: x\ninstall base touch owned"
	kernel/painter.ko "alias=paint\e[2J" import:evil\e[2J
EOF
echo outside.ko | make_modules .
echo outside.ko | make_modules "$root/lib/modules"
configure 'install net-pf-* true'

for name in "$scratch/outside.ko" ./outside.ko ../outside ../outside.ko kernel/base.ko kernel/base \
	"$modules/kernel/base.ko" fs-../base .. . / '' ' ' '*' 'b?se' 'fs-*' '[b]ase' '[' ']' \\ \
	%s%n%s -r -V --help '-C/dev/null' 'base n=1' 'base;id' "base$escape" 'base
base' symbol: 'symbol:*' "$(printf '\377\376')" "$(printf '%05000d' 0)"; do
	shown=$(printf %.40s "${name#"$scratch"}" | tr -c '[:print:]' '?')
	silently 1 "modprobe -q -- '$shown'" probe -q -- "$name"
done
calls_are '' "none of them reaches the kernel"

# shellcheck disable=SC2016 # for the command's shell
configure 'alias net-* hook' 'install hook echo "$MODPROBE_MODULE"'
# shellcheck disable=SC2016 # it must not be expanded
prints hook "a request is not pasted into a command" probe -q -- 'net-$(touch owned)'

run probe -- "%s$escape]0;title"
contains "$err" 'Module %s\x1b]0;title not found' "a message shows a name's controls"
run probe painter
contains "$status $err" '1 modprobe: ERROR' "a module with controls in a symbol fails to load"
lacks "$err" "$escape" "and they do not reach the terminal"

silently 1 "an alias cannot forge a line of the binary index" probe -qR forged
rm "$modules"/*.bin
silently 1 "nor of the text index" probe -qR forged
prints 'insmod kernel/base.ko ' "and a softdep cannot forge a rule" probe -D base
rm "$modules"/modules.*
run probe -aD forger base
lacks "$out" install "not even without an index"
is "$(find . -name owned)" '' "nothing was run"

done_testing
