# shellcheck shell=sh
# What the demo does inside its guest.

show() {
	printf '\nguest# %s\n' "$*"
	"$@"
}

show modprobe -v dummy numdummies=3 || exit
show ls /sys/class/net
show modprobe -v vxlan udp_port=4789 || exit
show cat /sys/module/vxlan/parameters/udp_port
show lsmod || exit
show modprobe -v -r vxlan dummy || exit
show lsmod || exit
show modprobe dummy numdummies=many && exit
printf '\nThe demo is over.\n'
