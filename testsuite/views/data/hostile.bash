# Builds base/ and pr/ from a file whose name, definitions and source are full of markup and
# control characters. In pr/, ( <* ) and ( |& ) are no longer inlined.
hostile_file='é "<b>&amp; [x](y) `|@me\N.ml'

build_hostile() {
    local version attribute
    for version in base pr; do
        mkdir $version
        attribute=$([[ $version == base ]] && echo always || echo never)
        cat >"$version/$hostile_file" <<END
let[@inline $attribute] ( <* ) a b = a + b + String.length "</script><script>window.owned=1</script>"
let[@inline $attribute] ( |& ) a b = a * b (* <!--<script> \`\`\` <img src=x onerror="window.owned=1">
\`\`\`
  $(printf '\033]0;owned\a\033[2J\377') *) + 1
let use (* 日本語 *) x = (x <* 1) |& x
END
        (cd $version && inlayc -O3 -w -a -c -inlining-report "$hostile_file" -o odd.cmx)
    done
}
