# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# Trees that the code has not been tuned on.

race_depmod armhf 'plain modules, armhf'
use_tree armhf
race_many_aliases ', armhf'
race_firmware ', armhf'
race_one_modinfo ', armhf'
race_one_modprobe ', armhf'

race_depmod riscv64 'xz modules, riscv64, no cache' -r 3
depmod_sides
race 'the same, cached' indexes -r 3
use_tree riscv64
race_many_aliases ', riscv64'
race_one_modprobe ', riscv64'
