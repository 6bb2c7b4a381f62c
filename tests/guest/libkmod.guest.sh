# shellcheck shell=sh disable=SC2154 # the variables are set by lib.sh and inside.sh

is_loaded() {
	grep -q "^$1 .* Live" /proc/modules
}

must depmod

cat >/tmp/tour.conf <<'END'
blacklist msdos
alias my-demo demo
options demo dolphin=3
options my-demo bobcat=4
install commanded echo "$MODPROBE_MODULE gets" $CMDLINE_OPTS
END
/kmod34/run /bin/tour kernel "$modules" /tmp/tour.conf /empty.ko >/tmp/want 2>&1
tour kernel "$modules" /tmp/tour.conf /empty.ko >/tmp/got 2>&1
same_file /tmp/got /tmp/want "loading, removing and the kernel's state are as with kmod 34's libkmod"
for line in 'loaded: msdos vfat fat' 'section .text,' 'bobcat:4' 'motto:a b' 'commanded gets b=2'; do
	contains "$(cat /tmp/got)" "$line" "and the tour saw '$line'"
done
loaded_are '' "and left nothing loaded"

mkdir -p /etc/modules-load.d
printf '%s\n' vfat loop unix dummy >/etc/modules-load.d/test.conf
printf '%s\n' 'blacklist loop' 'blacklist pcspkr' 'options dummy numdummies=2' >/etc/modprobe.d/test.conf
succeeds "systemd-modules-load" systemd-modules-load
loaded_are 'dummy fat vfat' "loads its list, less a built-in and a blacklisted module"
succeeds "with the configured options" test -e /sys/class/net/dummy1

echo demo >/etc/modules-load.d/test.conf
echo 'options demo dolphin=many' >/etc/modprobe.d/demo.conf
fails "systemd-modules-load fails for a bad value" env SYSTEMD_LOG_TARGET=console systemd-modules-load
contains "$out$err" /etc/modprobe.d/demo.conf:1 "and logs where it was written"

# udev starts without one driver, as when DKMS has yet to build it.
e1000=$(modinfo -n e1000)
must mv "$e1000" /tmp
must depmod
must systemd-udevd --daemon --resolve-names=never 2>/dev/null
succeeds "udevadm trigger" udevadm trigger --action=add --subsystem-match=pci \
	--subsystem-match=platform --subsystem-match=input
succeeds "udev loads a bus driver, and then the driver of a device on that bus" \
	wait_until is_loaded virtio_rng
succeeds "udevadm settle" udevadm settle
contains "$(loaded_modules)" evdev "udev matches wildcard aliases"
lacks "$(loaded_modules)" pcspkr "udev heeds the blacklist"
lacks "$(loaded_modules)" e1000 "udev does not find an absent driver"

must mv /tmp/e1000.ko "$e1000"
must depmod
retrigger() {
	udevadm trigger --action=add --subsystem-match=pci && udevadm settle && is_loaded e1000
}
succeeds "the running udev finds it after depmod" wait_until retrigger

succeeds "lspci -k" lspci -k -n -d 8086:100e
contains "$out" 'Kernel modules: e1000' "names the device's module"
is "$err" '' "without complaint"
done_testing
