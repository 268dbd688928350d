# The terminal UI as a citizen of the terminal: keys, mouse, signals, locales and hostile text.
# shellcheck source=/dev/null
source "$HERE/data/terminal.bash"
# shellcheck source=/dev/null
source "$HERE/data/hostile.bash"
ln -s "$HERE/data" data
build_hostile

refuses "inlay diff" inlay tui data/base data/pr
terminal_start 80 24
enter 'TERM=dumb inlay tui data/pr; echo "status $?"'
sees "cannot drive this terminal" "status 2"
enter 'clear; inlay tui nowhere; echo "status $?"'
sees "nowhere" "status 2"
is_restored

enter 'inlay tui data/pr'
sees "Functions (by size)"
press Down Down
sees " 3/12"
press End
sees "12/12"
terminal send-keys -l $'\e[M %&\e[M#%&' # a click in column 5 of row 6
sees " 4/12"
terminal send-keys -l $'\e[Ma%&' # a turn of the wheel
sees " 7/12"
terminal capture-pane -p -e >coloured
contains coloured $'\e[36m'

press C-z
is_restored
enter fg
sees " 7/12"
press k
sees " 6/12"
press C-c
is_restored

enter 'TERM=vt100 inlay tui data/pr'
sees "? help"
press q
eventually grep -qx 'ready>' screen
lacks screen "? help"

enter 'LC_ALL=C NO_COLOR=1 inlay tui base pr'
sees 'x Odd.<* was edited' '\xc3\xa9'
terminal capture-pane -p -e >plain
! LC_ALL=C grep -P '\e\[3[0-7]m|[\x80-\xff]' plain || fail "colour, or more than ASCII"
press q
is_restored

enter 'inlay tui base pr'
sees "was edited"
press s
sees '\x1b]0;owned\x07\x1b[2J\xff' '5 │let use (* 日本語 *)'
[[ $(terminal display -p '#{pane_title}') != owned ]]
press q
is_restored

# A log cannot send the editor to a file outside the folders named.
mkdir -p inner/logs
printf '# 1 "../secret.ml"\nlet f x = x + 1\n' >inner/logs/a.ml
touch secret.ml
(cd inner/logs && inlayc -c -inlining-report a.ml)
enter 'cd inner; VISUAL="touch opened" inlay tui logs -f A.f'
sees "A.f"
press e
sees "Cannot find ../secret.ml"
[[ ! -e inner/opened ]]
