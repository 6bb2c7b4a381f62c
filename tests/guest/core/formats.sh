# shellcheck shell=sh disable=SC2154 # the variables come from lib.sh and inside.sh
# Compressed files, damaged ones, and forcing.

for file in /formats/*; do
	succeeds "insmod $file" insmod "$file" dolphin=3
	is "$(parameter demo dolphin)" 3 "$file is in, with its parameter"
	rmmod demo

	head -c 300 "$file" >/tmp/cut.ko
	fails "insmod of the start of $file" insmod /tmp/cut.ko
done

for file in /formats/*.ko.*; do
	mv "$modules/extra/demo.ko" /tmp
	cp "$file" "$modules/extra/demo.ko.${file##*.}"
	depmod
	succeeds "modprobe finds $file in the tree" modprobe demo
	loaded_are demo "and loads it"
	rmmod demo
	rm "$modules"/extra/demo.ko.*
	mv /tmp/demo.ko "$modules/extra"
done
depmod

fails "a module with the wrong vermagic is refused" insmod /foreign/demo.ko
fails "--force-modversion does not excuse it" modprobe --force-modversion /foreign/demo.ko
# The kernel decodes no gzip here, so the second file goes through init_module, as an edited copy.
gzip -c /foreign/demo.ko >/tmp/demo.ko.gz
for file in /foreign/demo.ko /tmp/demo.ko.gz; do
	before=$(md5sum "$file")
	for command in 'insmod -f' 'modprobe -f' 'modprobe --force-vermagic'; do
		# shellcheck disable=SC2086 # a command and its flag
		succeeds "$command $file" $command "$file"
		contains "$(cat /sys/module/demo/taint)" F "the kernel marks it as forced"
		rmmod demo
	done
	is "$(md5sum "$file")" "$before" "forcing leaves $file as it was"
done

succeeds "forcing a signed module" modprobe -f dummy
loaded_are dummy "it is in"
rmmod dummy
