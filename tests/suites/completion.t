#!/bin/sh
# The installed completions, in real shells and on a real kernel's modules.
# packages: bash-completion fish zsh
# seconds: 20
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
share=$(find "$stage" -type d -name bash-completion -printf '%h')
release=$(lab release amd64-6.1) || bail_out "cannot fetch amd64-6.1"
must cd "$scratch"
must ln -s "$(lab path indexed-amd64-6.1)" tree
must cp "tree/lib/modules/$release/kernel/drivers/net/dummy.ko" plain.ko
# shellcheck disable=SC2016 # a parameter named like a command
must sed -z 's/=numdummies:/=$(>ran)abc:/' plain.ko >hostile.ko
must mkdir folder own
printf '#!/bin/sh\necho "Module Size Used by"; echo "vfat 1 0"; echo "fat 2 1 vfat"\n' >own/lsmod
must chmod +x own/lsmod
export PATH="$scratch/own:$modrig_bin:$PATH" HOME="$scratch" XDG_DATA_DIRS="$share" TERM=vt100

# offers WANT WORD... CURRENT
offers() {
	want=$1
	shift
	line=$*
	for current; do :; done
	# shellcheck disable=SC2086 # the words before the last
	is "$("$share/modrig/complete" "$current" ${line%"$current"} | xargs)" "$want" "$line<Tab>"
}

offers 'words snd-pcm snd-pcm_oss' modprobe -d tree -S "$release" snd-pcm
offers 'words numdummies=' modprobe -qdtree --set-version="$release" dummy ''
offers 'words vfat' modprobe --root=tree -a dummy vfa
offers 'words fat vfat' modprobe -qr dummy ''
offers 'words fat' rmmod f
offers 'words --remove --remove-holders --resolve-alias --root=' modprobe --r
offers "words $release" depmod -b tree ''
offers "words --set-version=$release" modinfo -b tree --set-version=6
offers 'words filename firmware' modinfo -F 'fi'
offers 'words zswap' modinfo --root tree zsw
offers files modinfo ./
offers files insmod ''
offers directories modrig bundle -o ''
offers words insmod hostile.ko ''
offers 'words lint list' kmod li
offers 'words modinfo modprobe' modrig mod
offers 'words vfat' modrig rmmod v
offers 'words tmpfiles' modrig static-nodes --format t
offers 'words max_loop= max_part=' modrig params --root tree loop --set max

press_tab() {
	timeout 30 zsh -f "$top/tests/suites/press-tab.zsh" "$@"
}

# after_tab SHELL LINE: the line as it stands after Tab.
after_tab() {
	# shellcheck disable=SC2016 # fish's variable
	case $1 in
	bash) press_tab 'bash --norc' '. /usr/share/bash-completion/bash_completion' "$2" ;;
	zsh) press_tab 'zsh -f' "bindkey -e; fpath=('$share/zsh/site-functions' \$fpath); autoload compinit; compinit -uD" "$2" ;;
	fish) echo "${2% *} $(fish -c 'complete -C $argv[1]' "$2" | cut -f 1)" ;;
	esac
}

for shell in bash zsh fish; do
	while IFS='|' read -r typed completed; do
		got=$(after_tab "$shell" "$typed" </dev/null)
		is "${got%[ /]}" "$completed" "$shell: $typed<Tab>"
	done <<-END
		modrig insp|modrig inspect
		modprobe --root tree vfa|modprobe --root tree vfat
		modprobe --root=tree dummy nu|modprobe --root=tree dummy numdummies=
		modinfo --field=verm|modinfo --field=vermagic
		modinfo --root=fol|modinfo --root=folder
		insmod pla|insmod plain.ko
	END
done
done_testing
