# Reads one log whole, and prints each way in which its records disagree with its final IR.
def count($pattern): split("\n") | map(select(test($pattern))) | length;

(map(select(.type == "ir" and .text and .stage != "assembly"))
 | map({ key: (.function | tostring), value: .text }) | from_entries) as $texts
| .[0].unit as $unit
| reduce (.[] | select(.type | IN("function", "call", "loop", "alloc"))) as $record ([];
    if $record.type == "function" then . + [$record + { index: length, records: [] }]
    else .[-1].records += [$record] end)
| (map(.records[]) | group_by([.id, .pass])[] | select(length > 1)
   | "\($unit): \(length) records of \(.[0].type) \(.[0].id) in \(.[0].pass)"),
  (.[] | select(.symbol) | $texts[.index | tostring] as $text
   | (.records | group_by(.id) | map(last)) as $final
   | ($text | count("^  (tail |[^=]* = )(call|apply)\\b")) as $calls
   | ($text | count("^  [^ ]* = (block|box|closure)\\b")) as $allocations
   | ($final | map(select(.type == "call" and .outcome != "inlined" and (.eliminated | not))) | length) as $kept
   | ($final | map(select(.outcome | IN("heap", "stack"))) | length) as $sites
   | "\($unit) \(.symbol)" as $name
   | (select($calls != $kept) | "\($name): \($calls) calls, \($kept) records"),
     (select($allocations < $sites or ($allocations > 0 and $sites == 0))
      | "\($name): \($allocations) allocations, \($sites) records"),
     (select(.role != "wrapper" and (.copied_at | not) and ($final | any(.type == "loop") | not)
             and any($final[]; .reason == "loop_jump"))
      | "\($name): a loop has no record"))
