# press-tab.zsh SHELL SET-UP LINE: types LINE and Tab into SHELL on a terminal, and prints the
# line that results. The keys after Tab put it between markers in an echo command.
zmodload zsh/zpty
zpty shell "timeout --foreground 30 $1"
zpty -w shell "$2; echo SET''UP"
zpty -r shell output '*SETUP*'
zpty -w shell "$3"$'\t\C-e]]\'\C-aecho \'[\'\'['
zpty -r shell output '*\[\[*\]\]*'
zpty -d shell
print -r -- ${${output##*\[\[}%%\]\]*}
