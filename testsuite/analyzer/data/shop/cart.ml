module Items = Set.Make (Item)

let total items =
  let rec sum acc = function
    | [] -> acc
    | item :: rest -> sum (Money.add acc (Item.cost item)) rest
  in
  Config.rounding (Money.value (sum (Money.make 0.) items) *. (1. +. Config.tax_rate))

let heaviest items = List.fold_left (fun best item -> max best (Item.weight item)) 0 items

let rec even n = n = 0 || odd (n - 1)
and odd n = n <> 0 && even (n - 1)

let distinct items = Items.cardinal (List.fold_left (fun set item -> Items.add item set) Items.empty items)
