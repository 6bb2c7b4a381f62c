# shellcheck shell=sh disable=SC2154 # the variables come from lib.sh and inside.sh
# Removing what is in use.

modprobe -a vfat msdos
fails "rmmod of a module with holders" rmmod fat
contains "$err" vfat "the message names a holder"
fails "modprobe -r of it" modprobe -r fat
succeeds "modprobe -r of one holder" modprobe -r vfat
loaded_are "fat msdos" "what the other needs stays"
modprobe vfat
succeeds "modprobe -r --remove-holders" modprobe -r --remove-holders fat
loaded_are "" "it removes the holders too"

modprobe -a vfat msdos
succeeds "modprobe -r with the dependency named first" modprobe -r fat vfat msdos
loaded_are "" "the order does not matter"

modprobe vxlan
succeeds "modprobe -r with -n last" modprobe -r vxlan -n
contains "$(loaded_modules)" vxlan "removes nothing"
modprobe -r vxlan
loaded_are "" "without -n the whole stack goes"
fails "rmmod of a module that is not loaded" rmmod vxlan
succeeds "modprobe -r of it" modprobe -r vxlan

modprobe pinned
fails "modprobe -r of a module in use" modprobe -r pinned
fails "-w gives up when its time is over" modprobe -r -w 200 pinned
modprobe -r -w 60000 pinned &
waiter=$!
sleep 1
succeeds "-w keeps waiting while it is in use" test -e "/proc/$waiter/exe"
echo 1 >/sys/module/pinned/parameters/release
succeeds "and succeeds once it is released" wait "$waiter"
loaded_are "" "the module is gone"

modprobe pinned
succeeds "rmmod -f removes a module in use" rmmod -f pinned
