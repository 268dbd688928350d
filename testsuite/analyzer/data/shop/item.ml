type t = { id : int; price : float; count : int }

let compare a b = Int.compare a.id b.id
let cost item = Money.make (item.price *. float item.count)
let split item = (item.id, item.count)
let weight item =
  let id, count = split item in
  id * count
