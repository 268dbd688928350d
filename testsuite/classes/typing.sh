# Classes that are refused, beside their legal neighbours.
# shellcheck source=testsuite/modules/data/verdicts.sh
. "$ROOT/testsuite/modules/data/verdicts.sh"

rejected 'leaves undefined: m' 'class c = object method virtual m : int end'
rejected 'leaves undefined: m' 'class c = object (self) method n : int = self#m end'
rejected 'is virtual' 'class virtual c = object end let _ = new c'
rejected 'not a parameter of the class' 'class c x = object method get = x end'
inferred "class ['a] c (x : 'a) = object method get = x end" "class ['a] c : 'a -> object method get : 'a end"
inferred 'class c = object method copy = {< >} end' "object ('a) method copy : 'a end"
rejected 'defined twice' 'class c = object method m = 1 method m = 2 end'
rejected 'no earlier definition' 'class c = object method! m = 1 end'
rejected 'not a mutable instance variable' 'class c = object val x = 1 method m = x <- 2 end'
rejected 'cannot be redefined' 'class a = object val x = 1 end class b = object inherit a val mutable x = 2 end'
rejected 'only be used in methods' 'class c = object val x = 1 val y = x end'
rejected 'still takes arguments' 'class a () = object end class b = object inherit a end'
rejected 'not yet completely defined' 'class a = object inherit b end and b = object end'
rejected 'no method m' 'class c = object method private m = 1 end let _ = (new c)#m'
rejected 'less general' "class c = object method id : 'a. 'a -> 'a = fun x -> x + 1 end"
rejected 'leave its class' 'let all = ref [] class c = object (self) initializer all := [ self ] end'

accepted 'class c = object (self) method me = (self :> c) end'
rejected 'cannot be coerced' "class c = object (self : 's) method eq (_ : 's) = true method me = (self :> c) end"

rejected 'cannot be hidden' 'class c : object end = object method m = 1 end'
rejected 'cannot become mutable' 'class c : object val mutable x : int end = object val x = 1 end'
rejected 'method m differ' 'class c : object method m : int end = object method m = "" end'
rejected 'cannot become concrete' 'module M : sig class c : object end end = struct class virtual c = object end end'
accepted 'class c : object method m : int end = object val x = 1 method private m = x end'

rejected 'before the classes' 'class a = let _ = new a in object end'
accepted 'class a = let make () = new a in object method fresh : a = make () end'
rejected 'right-hand side' 'let rec o = object method me = ignore o end'

# A variable that only a private method mentions is generalised with the class.
accepted "class ['a] holder (x : 'a) = object (_ : 's) method private both : 's option * 'b list = (None, []) end
class ints = object inherit [int] holder 1 method private both : _ * int list = (None, []) end
class chars = object inherit [int] holder 1 method private both : _ * char list = (None, []) end"
accepted "class type ['s, 'o] subject = object method add : (('s, 'o) #observer as 'o) -> unit end
and ['s, 'o] observer = object method notify : (('s, 'o) #subject as 's) -> unit end"
accepted "class type ['n] extension = object method node : 'n end
class type ['e] node = object constraint 'e = 'e node #extension end
class leaf = object method node : leaf node = assert false end
type t = leaf node"
