# Drives headless Chromium through its debugging pipe, with no network.

# browser_start: the browser leaves with the script.
browser_start() {
    mkfifo to-browser from-browser
    HOME=$PWD chromium --headless --no-sandbox --disable-gpu --no-first-run --remote-debugging-pipe \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --window-size=1400,800 --user-data-dir=browser 3<to-browser 4>from-browser 2>browser.log &
    browser=$!
    exec {to_browser}>to-browser {from_browser}<from-browser
    trap 'exec {to_browser}>&-; wait $browser || true' EXIT
    request=0
    call Target.createTarget '{"url":"about:blank"}'
    call Target.attachToTarget "$(jq -c '.result + {flatten: true}' <<<"$reply")"
    session=$(jq .result.sessionId <<<"$reply")
    call Runtime.enable
    call Log.enable
    call Page.enable
}

# Reads one message into $reply. A script's error, or a blocked request, fails the test.
receive() {
    IFS= read -r -t 120 -d '' -u "$from_browser" reply || fail "no answer: $(tail -n 5 browser.log)"
    [[ ! $reply =~ Runtime.exceptionThrown|Log.entryAdded|\"exceptionDetails\" ]] || fail "$reply"
    [[ $reply != *Page.loadEventFired* ]] || is_loaded=true
}

# call METHOD [PARAMETERS]
call() {
    printf '{"id":%d,%s"method":"%s","params":%s}\0' $((++request)) \
        "${session:+\"sessionId\":$session,}" "$1" "${2:-{\}}" >&"$to_browser"
    receive
    until [[ $reply == "{\"id\":$request,"* ]]; do receive; done
}

# visit FILE[#FRAGMENT], which must not be the file on show.
visit() {
    is_loaded=false
    call Page.navigate "{\"url\":\"file://$PWD/$1\"}"
    until $is_loaded; do receive; done
}

# evaluate EXPRESSION: leaves its value in the file `value`, once pending events have run.
evaluate() {
    call Runtime.evaluate "$(jq -nc --arg code "$1" '{awaitPromise: true, returnByValue: true,
        expression: "new Promise(done => setTimeout(done, 20)).then(() => \($code))"}')"
    jq -r .result.result.value <<<"$reply" >value
}

# press KEY...
press() {
    local key text
    for key; do
        case $key in Enter) text='\r' ;; Escape) text= ;; *) text=$key ;; esac
        call Input.dispatchKeyEvent "{\"type\":\"keyDown\",\"key\":\"$key\",\"text\":\"$text\"}"
        call Input.dispatchKeyEvent "{\"type\":\"keyUp\",\"key\":\"$key\"}"
        evaluate 0
    done
}

# holds EXPRESSION: it comes true within half a minute.
holds() {
    local deadline=$((SECONDS + 30))
    until evaluate "Boolean($1)" && [[ $(<value) == true ]]; do
        ((SECONDS < deadline)) || fail "never true in the page: $1"
    done
}

# shows TEXT...: the visible text of the page contains each.
shows() {
    local text
    for text; do holds "document.body.innerText.includes($(jq -n --arg text "$text" '$text'))"; done
}

# screenshot FILE.png
screenshot() {
    call Page.captureScreenshot
    jq -r .result.data <<<"$reply" | base64 -d >"$1"
}
