# Runs a shell in a pseudo-terminal of a private tmux server.

terminal() { tmux -u -f /dev/null -S "$PWD/tmux.socket" "$@"; }

# terminal_start COLUMNS ROWS
terminal_start() {
    trap 'terminal kill-server' EXIT
    terminal new-session -d -x "$1" -y "$2" "TERM=screen PS1='ready> ' HISTFILE=/dev/null bash --norc"
    sees 'ready>'
}

press() { terminal send-keys -- "$@"; }
enter() { terminal send-keys -l -- "$1" && press Enter; }

# eventually COMMAND...: it succeeds within a minute. The screen is in the file `screen`.
eventually() {
    local deadline=$((SECONDS + 60))
    until terminal capture-pane -p >screen && "$@"; do
        ((SECONDS < deadline)) || fail "$(<screen)"$'\n'"never true: $*"
        sleep 0.05
    done
}

# sees TEXT...
sees() {
    local text
    for text; do eventually grep -qF -- "$text" screen; done
}

has_modes() {
    [[ $(terminal display -p '#{alternate_on}#{cursor_flag}#{mouse_any_flag}') == "$1" ]]
}

# The main screen, the cursor and the mouse are the shell's again, and so are its line settings.
is_restored() {
    eventually has_modes 010
    rm -f settings
    enter 'stty -a >settings.new; mv settings.new settings; clear'
    eventually test -e settings
    ! grep -Ew -- '-(echo|icanon|isig)' settings || fail "the terminal's settings were left changed"
}
