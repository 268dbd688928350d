# shellcheck shell=bash
# What -inlining-profile costs at run time.
row "Profiled code, -O3" seconds plain ratio
for source in $(programs); do
    build "$source" profiled inlayc -O3 -inlining-profile
    build "$source" plain inlayc -O3
    read -r profiled plain < <(race profiled/program plain/program)
    row "$(basename "$source" .ml)" "$profiled" "$plain" "$(ratio "$profiled" "$plain")"
done
