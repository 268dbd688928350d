let items = List.init 1000 (fun id -> { Item.id; price = float id; count = id mod 7 })

let () =
  Printf.printf "%.2f %d %d %b %d\n" (Cart.total items) (Cart.heaviest items) (Cart.distinct items)
    (Cart.even (List.length items)) (Money.checksum (List.length items))
