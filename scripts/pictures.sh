#!/usr/bin/env bash
# Takes the manual's pictures from the demo, with the drivers that the tests use.
#
# usage: pictures.sh DEMO IMAGES     DEMO is the folder that the demo left; inlay comes from PATH
set -euo pipefail
drivers=$(realpath "$(dirname "$0")/../testsuite/views/data")
demo=$(realpath "$1")
images=$(realpath "$2")

fail() { echo "$1" >&2 && exit 1; }

# photograph PAGE WIDTH HEIGHT IMAGE
photograph() (
    # shellcheck source=/dev/null
    source "$drivers/browser.bash"
    cd "$(mktemp -d -p .)"
    browser_start
    call Emulation.setDeviceMetricsOverride \
        "{\"width\":$2,\"height\":$3,\"deviceScaleFactor\":1.5,\"mobile\":false}"
    visit "../$1"
    screenshot page.png
    pngquant --force --nofs --strip --output "$4" 64 page.png
)

# The first flip of the second cause, beside its story.
terminal_page() (
    # shellcheck source=/dev/null
    source "$drivers/terminal.bash"
    terminal_start 150 30
    enter "cd $(printf %q "$demo"); NO_COLOR= LC_ALL=C.UTF-8 inlay tui base pr --profile inlay.profile"
    sees Causes
    press ] Enter Enter
    sees "no longer inlined" "The heaviest lines"
    terminal capture-pane -p -e -N | ansi2html --no-wrap
    cat <<'END'
<meta charset="utf-8">
<style>
  body { margin: 10px; background: #0d1117; overflow: hidden }
  pre { margin: 0; color: #d1d7e0; font: 13px/15px "DejaVu Sans Mono" }
  b.BOLD { font-weight: bold } b.HIK { color: #8b949e } b.CYN { color: #56d4dd }
  b.RED, b.HIR { color: #ff7b72 } b.GRN, b.HIG { color: #56d364 } b.YEL { color: #e3b341 }
  b.BWHI { color: #0d1117; background: #d1d7e0 }
</style>
END
)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$demo/graph.svg" "$images"
cp "$demo/report.html" .
photograph report.html 1200 720 "$images/report.png"
terminal_page >terminal.html
photograph terminal.html 1194 470 "$images/tui.png"
