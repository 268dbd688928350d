{"type":"run","format":1}
{"type":"counters","unit":"Sums","fingerprint":"630f12fa90b53031","sites":[["faa5e73a48664ba8"],["0cfa2d55a9cf8f72","e0a1d3e1334abfba"],["8f7630f7ceb2f627"],["f6a0eb18b60772ed","0effe4c4a58a2b33"],["e0a1d3e1334abfba"],["0effe4c4a58a2b33"]]}
{"type":"counts","counts":[1,301,1,300,0,0]}
{"type":"end"}
