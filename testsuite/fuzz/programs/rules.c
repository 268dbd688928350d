#include "testsuite/fuzz/programs/rules.h"

#define LEAF(sort, weight, text) \
    { \
        SORT_##sort, RULE_LEAF, weight, text \
    }
#define PURE(sort, weight, text) \
    { \
        SORT_##sort, 0, weight, text \
    }
#define EFFECT(sort, weight, text) \
    { \
        SORT_##sort, RULE_EFFECT, weight, text \
    }
#define ANY(flags, weight, text) \
    { \
        SORT_UNIT, RULE_ANY_TYPE | (flags), weight, text \
    }
#define CALLS(weight, text) ANY(RULE_EFFECT, weight, text)

/* Definitions, which serve both before `in` and as items. Recursion counts down from below four,
 * and the recursive call is in scope like a variable, so it lands in any position. */
#define DEFINITIONS(RULE) \
    RULE(8, "let%a %DJ = fun %<@A %+-> #B %-") \
    RULE(5, "let%a %DG @A @B = %<%+#T %-") \
    RULE(3, "let%a %h (@A, @B) = %<%+#T %-%[K%0%]%[F(fun a -> %0 (a, %lB))%]") \
    RULE(2, "let%a %DG @A = %<%+(#u; fun @B %+-> #T) %-") \
    RULE(3, "let%a %DF = function %<%M %-") \
    RULE(5, "let%a rec %h %h @A = %<%+if %1 <= 0 then #T else %[F%0 (%1 - 1)%]#T %-%[F%0 %n%]") \
    RULE(5, "let%a rec %h %h @A @B = %<%+if %1 <= 0 then #T else (#u; %0 (%1 - 1) %lA #B) " \
            "%-%[G%0 %n%]") \
    RULE(3, "let%a rec %h @F %h @A = %<%+if %2 <= 0 then %1 %3 else " \
            "if #b then %0 %1 (%2 - 1) #A else %[F%0 %1 (%2 - 1)%]#T %-%[F%0 %lF %n%]") \
    RULE(3, "let%a rec %h (%h, @A, @B) = %<%+if %1 <= 0 then #T else " \
            "%[F(fun a -> %0 (%1 - 1, a, %3))%]if #b then #T else %0 (%1 - 1, #A, %lB) " \
            "%-%[G(fun a b -> %0 (%n, a, b))%]") \
    RULE(3, "let%a rec %h %h @A = %<%+if %1 <= 0 then #T else %0' (%1 - 1) %lA #B %-" \
            "and%a %0' %h @A @B = %<%+if %3 <= 0 then #T else if #b then %0 (%3 - 1) #A else " \
            "%[G%0' (%3 - 1)%]%[F%0 (%3 - 1)%]#T %-%[F%0 %n%]%[G%0' %n%]") \
    RULE(2, "let%a rec %h @T = %<%+function [] -> %1 | @A :: %h -> %+%0 #T %3 " \
            "%-%[F(fun a -> %0 %lT [a; %lA; a])%]") \
    RULE(2, "let%a %h %<?o:(@B = #B) @A = %+#T %-%[F%0 ?o:None%]%[F%0 ~o:%lB%]" \
            "%[F(fun a -> %0 a)%]") \
    RULE(1, "let%a rec %h %<?o:(@A = #A) %h = %+if %2 <= 0 then #T else " \
            "if #b then %0 (%2 - 1) else %0 ~o:#A (%2 - 1) %-%[F(fun o -> %0 ~o %n)%]") \
    RULE(1, "let%a %h ~a:@A ~b:@B () = %<%+#T %-%[F(let g = %0 ~b:%lB in fun a -> g ~a ())%]") \
    RULE(1, "let[@tail_mod_cons] rec %h = %<function [] -> [] | @C :: %h -> " \
            "%+let %h = #A in if #b then %0 %2 else %3 :: %0 %2 %-%[L(%0 [%lC; %lC])%]") \
    RULE(1, "let%a rec %h %h @i @f @A @i @f @B @i @W @i @i @f @i = %<%+if %1 <= 0 then #T else " \
            "%0 (%1 - 1) %li %lf #A %li %lf %lB %li %lW %li %li %lf %li " \
            "%-%[F(fun a -> %0 %n %li %lf a %li %lf %lB %li %lW %li %li %lf %li)%]") \
    RULE(3, "let%a rec %h %h @T = %<%+if %1 <= 0 then %2 else " \
            "if #b then %0' (%1 - 1) #T else %0'' (%1 - 1) %lA %2 %-" \
            "and %0' %1 @T = %<%+if %1 <= 0 then #T else %0'' (%1 - 1) #A %3 %-" \
            "and %0'' %1 @A @T = %<%+if #b then %5 else if %1 land 1 = 0 then %0' (%1 - 1) #T " \
            "else %0 (%1 - 1) %5 %-%[F(fun _ -> %0 (%n + _i2) %lT)%]") \
    RULE(1, "let[@tail_mod_cons] rec %h %h = %<if %1 <= 0 then [] else " \
            "match #A with exception _ -> %0 (%1 - 1) | @A -> %+%2 :: %lA :: %0 (%1 - 1) %-%[L%0 " \
            "%n%]") \
    RULE(2, "let%a %DU @A (%{local_ %}@Q : %:Q) = %<%+#D %-") \
    RULE(2, "let%a %DV @A = %<%+%{exclave_ %}#Q %-") \
    RULE(1, "let%a rec %h %h (%{local_ %}@Q : %:Q) = %<%+%{exclave_ %}" \
            "(if %1 <= 0 then %2 else %0 (%1 - 1) #Q) %-%[Q(%0 %n %lQ [@nontail])%]")

#define AS_EXPRESSION(weight, text) ANY(RULE_EFFECT | RULE_DEFINES, weight, "(" text "%* in #I)"),
#define AS_ITEM(weight, text) CALLS(weight, text "%*"),

#define BOXED_INTEGER(SORT, t, Module) \
    LEAF(SORT, 6, "(" Module ".of_int %I)"), LEAF(SORT, 1, Module ".min_int"), \
        PURE(SORT, 12, "(" Module ".add $" t " $" t ")"), \
        PURE(SORT, 8, "(" Module ".mul $" t " $" t ")"), \
        PURE(SORT, 5, "(" Module ".sub $" t " $" t ")"), \
        PURE(SORT, 4, "(" Module ".logxor $" t " $" t ")"), \
        PURE(SORT, 3, "(" Module ".shift_left $" t " ($i land 31))"), \
        PURE(SORT, 3, "(" Module ".shift_right $" t " ($i land 31))"), \
        PURE(SORT, 3, "(" Module ".shift_right_logical $" t " %n)"), \
        PURE(SORT, 2, "(" Module ".neg #" t ")"), PURE(SORT, 6, "(" Module ".of_int #i)"), \
        EFFECT(SORT, 3, "(" Module ".div $" t " $" t ")"), \
        EFFECT(SORT, 3, "(" Module ".rem $" t " $" t ")"), \
        PURE(INT, 2, "(" Module ".to_int #" t ")")

static const Rule expressions[] = {
    LEAF(INT, 8, "%I"), PURE(INT, 14, "($i + $i)"), PURE(INT, 8, "($i - $i)"),
    PURE(INT, 6, "($i * $i)"), PURE(INT, 2, "(- #i)"), PURE(INT, 3, "($i land $i)"),
    PURE(INT, 2, "($i lor $i)"), PURE(INT, 2, "($i lxor $i)"),
    PURE(INT, 2, "($i lsl ($i land 31))"), PURE(INT, 2, "($i lsr ($i land 31))"),
    PURE(INT, 2, "($i asr %n)"), PURE(INT, 2, "(#i / (%I lor 1))"),
    PURE(INT, 2, "(#i mod (%n + 2))"), EFFECT(INT, 2, "($i / $i)"), EFFECT(INT, 2, "($i mod $i)"),
    PURE(INT, 3, "(to_int #f)"), PURE(INT, 1, "(String.length #s)"),
    PURE(INT, 1, "(List.length #S)"), PURE(INT, 1, "(Array.length #Y)"), PURE(INT, 2, "(#r).count"),
    EFFECT(INT, 2, "(#c).hits"), EFFECT(INT, 1, "(Char.code $s.[$i land 3])"),
    EFFECT(INT, 3, "(compare $D $D)"), EFFECT(INT, 6, "(%dC #C)"),
    EFFECT(
        INT, 1,
        "(let%a %h (%{local_ %}@x : int list) = %<%+let %h = #i in "
        "%{exclave_ %}(fun n -> n + %2 + local_sum %1) %-in let %h = #x in %0 %3 #i [@nontail])"),
    PURE(INT, 1, "(min $i $i)"), PURE(INT, 1, "(abs #i)"), PURE(INT, 1, "(Bool.to_int #b)"),
    PURE(INT, 1, "(compare $f $f)"), PURE(INT, 1, "(Int64.unsigned_compare $W $W)"),
    PURE(INT, 1,
         "(Nativeint.to_int (Nativeint.mul (Int64.to_nativeint $W) (Nativeint.of_int $i)))"),
    /* One function at several types, which only a match tells apart. */
    EFFECT(INT, 2,
           "(let%a %h : type a. a rep -> a -> int = fun r d -> %<let %h = ref #i in "
           "for _ = 0 to _i2 do %1 := !%1 + match r with Int -> d | Float -> to_int (d +. 1.) "
           "| Pair -> fst d done; !%1 %-in let %h = %0 Int #i in let %h = %0 Float #f in "
           "%2 + %3 + %0 (if #b then Pair else Sys.opaque_identity Pair) (%li, %lf))"),
    EFFECT(
        INT, 1,
        "(let%a %h a b = %<let c = if #b then [| a; b |] else Array.make 2 b in c.(1) <- a; c %-in "
        "let %h = d_array %dD (%0 #D %lD) in %1 + d_array d_float (%0 %lf #f))"),
    EFFECT(INT, 1,
           "(let %h = Bytes.of_string #s in Bytes.set_uint8 %0 1 #i; "
           "Bytes.get_int16_be %0 (#i land 1))"),
    EFFECT(INT, 2, "(local_sum #x [@nontail])"), EFFECT(INT, 2, "(local_apply $z $i [@nontail])"),
    EFFECT(INT, 2, "(let %h = #z in %0 #i [@nontail])"),
    EFFECT(INT, 2, "(let %h, @x = #y in %+to_int (%0 +. 1.) + #i)"),

    LEAF(BOOL, 3, "true"), LEAF(BOOL, 3, "false"), PURE(BOOL, 14, "($i < $i)"),
    PURE(BOOL, 8, "($i = $i)"), PURE(BOOL, 6, "($i >= $i)"), PURE(BOOL, 8, "(#i land 1 = 0)"),
    PURE(BOOL, 5, "($f < $f)"), PURE(BOOL, 4, "($f >= $f)"), PURE(BOOL, 3, "($f <> $f)"),
    PURE(BOOL, 3, "($W <= $W)"), PURE(BOOL, 2, "($w > $w)"), PURE(BOOL, 8, "(#b && #b)"),
    PURE(BOOL, 8, "(#b || #b)"), PURE(BOOL, 6, "(not #b)"), PURE(BOOL, 3, "($R == $R)"),
    EFFECT(BOOL, 5, "($D = $D)"), EFFECT(BOOL, 3, "($D < $D)"),
    /* Unboxing must keep the identity of blocks. */
    EFFECT(BOOL, 3,
           "(let %h = (1, #C) in let %h = ref %0 in for _ = 0 to %n do "
           "if #b then %1 := (0, snd !%1) done; fst !%1 = 0 || !%1 == %0)"),
    EFFECT(BOOL, 3,
           "(let %h = if #b then (#i, #f) else (#i, _f1) in let %h = Sys.opaque_identity %0 in "
           "note (fst %0); %1 == (if #b then %0 else Sys.opaque_identity %0))"),

    LEAF(FLOAT, 8, "%F"), PURE(FLOAT, 16, "($f +. $f)"), PURE(FLOAT, 8, "($f -. $f)"),
    PURE(FLOAT, 10, "($f *. $f)"), PURE(FLOAT, 4, "($f /. $f)"), PURE(FLOAT, 3, "(-. #f)"),
    PURE(FLOAT, 3, "(sqrt (abs_float #f))"), PURE(FLOAT, 6, "(float_of_int #i)"),
    PURE(FLOAT, 1, "(max $f $f)"), PURE(FLOAT, 1, "(floor #f)"),
    PURE(FLOAT, 1, "(Int64.to_float #W)"), PURE(FLOAT, 4, "(#p).x"), PURE(FLOAT, 2, "(#r).weight"),
    EFFECT(FLOAT, 4, "(#m).speed"),

    BOXED_INTEGER(INT32, "w", "Int32"), BOXED_INTEGER(INT64, "W", "Int64"),
    PURE(INT32, 4, "(Int64.to_int32 #W)"), PURE(INT64, 4, "(Int64.of_int32 #w)"),

    LEAF(STRING, 10, "%S"), PURE(STRING, 14, "(cut ($s ^ $s))"),
    PURE(STRING, 10, "(string_of_int #i)"),

    LEAF(UNIT, 2, "()"), EFFECT(UNIT, 30, "(note (%dC #C))"), EFFECT(UNIT, 14, "($R := $D)"),
    EFFECT(UNIT, 8, "($Y.($i land 1) <- $D)"), EFFECT(UNIT, 5, "($c.hits <- $i)"),
    EFFECT(UNIT, 5, "($c.last <- $t)"), EFFECT(UNIT, 5, "($m.speed <- $f)"),
    EFFECT(UNIT, 4, "(match #t with Box b -> b.size <- #i | _ -> ())"),
    EFFECT(UNIT, 8, "(for @i = %n to %n do %+#u done)"),
    EFFECT(UNIT, 4, "(for @i = #i land 3 downto 1 do %+#u done)"),
    EFFECT(UNIT, 4, "(let %h = ref %n in while !%0 > 0 && #b do decr %0; #u done)"),
    EFFECT(UNIT, 6, "(if #b then #u)"), EFFECT(UNIT, 4, "(List.iter (fun %<@C %+-> #u%-) #S)"),
    /* Loops at the edge of what their bounds checks allow. */
    EFFECT(UNIT, 3,
           "(let %h = #Y in for %h = %n - 1 to Array.length %0 - %n do "
           "note (%dD %0.(%1 + %n - 2)) done)"),
    EFFECT(UNIT, 2,
           "(let %h = #s in for %h = String.length %0 - %n downto %n - 2 do "
           "note (Char.code %0.[%1]) done)"),
    EFFECT(UNIT, 3,
           "(let %h = #Y in let rec %h %h = if %2 < Array.length %0 + %n - 2 then "
           "(%[D%0.(%2)%]%0.(%2) <- #D; %1 (%2 + 1 + %n)) %-in %1 (#i land 3 - 1))"),
    EFFECT(UNIT, 1, "(assert #b)"), EFFECT(UNIT, 1, "(%{[%%probe \"p\" %<#u]; %}())"),
    EFFECT(UNIT, 1, "(Gc.minor ())"),

    LEAF(RECORD, 20, "{ count = #i; weight = #f; place = #p }"),
    PURE(RECORD, 10, "{ $r with count = $i }"), LEAF(CELL, 20, "{ hits = #i; last = #t }"),
    LEAF(POINT, 20, "{ x = #f; y = #f }"), PURE(POINT, 8, "{ $p with y = $f }"),
    PURE(POINT, 5, "(#r).place"), LEAF(BODY, 20, "{ speed = #f; mass = #f }"), LEAF(TREE, 4, "Tip"),
    LEAF(TREE, 3, "Nil"), LEAF(TREE, 8, "(Leaf #i)"),
    LEAF(TREE, 5, "(Box { size = #i; name = #s })"), PURE(TREE, 16, "(Node (#f, #t))"),
    EFFECT(TREE, 4, "(#c).last"), LEAF(TAG, 4, "(`Up : tag)"), LEAF(TAG, 4, "(`Down : tag)"),
    LEAF(TAG, 8, "(`Step #i : tag)"), LEAF(TAG, 8, "(`Scale #f : tag)"), LEAF(EXN, 4, "Not_found"),
    LEAF(EXN, 4, "Stop"), LEAF(EXN, 2, "Halt"), LEAF(EXN, 10, "(Code #i)"),
    LEAF(EXN, 6, "(Measure (#f, #s))"),

    LEAF(LIST, 4, "([] : %:T)"), LEAF(LIST, 10, "[#A; #A]"), PURE(LIST, 16, "(#A :: #T)"),
    PURE(LIST, 3, "(List.rev #T)"), EFFECT(LIST, 10, "(List.map $N $S)"),
    EFFECT(LIST, 4, "(List.filter (fun %<@A %+-> #b%-) #T)"),
    EFFECT(LIST, 2, "(List.sort (fun %<@A @A %+-> #i%-) #T)"),
    EFFECT(LIST, 3, "(List.init %n (fun %<@i %+-> #A))"), LEAF(OPTION, 6, "(None : %:T)"),
    LEAF(OPTION, 24, "(Some #A)"), EFFECT(OPTION, 4, "(List.find_opt (fun %<@A %+-> #b%-) #L)"),
    LEAF(REF, 24, "(ref #A)"), LEAF(ARRAY, 16, "[| #A; #A |]"),
    LEAF(ARRAY, 6, "(Array.make (%n + 1) #A)"),
    EFFECT(ARRAY, 6, "(Array.init 3 (fun %<@i %+-> #A))"),
    EFFECT(ARRAY, 3, "(Array.map (fun %<@D %+-> #A%-) #Y)"), LEAF(LAZY, 24, "(lazy %<#A)"),
    LEAF(PAIR, 40, "(#A, #B)"), LEAF(ARROW, 50, "(fun%a %<(@A : %:A) %+-> #B)"),

    LEAF(LOCAL_LIST, 10, "[#i; #i]"), PURE(LOCAL_LIST, 20, "(#i :: #x)"),
    EFFECT(LOCAL_LIST, 6, "(local_range %n [@nontail])"), LEAF(LOCAL_PAIR, 20, "(#f, #x)"),
    LEAF(LOCAL_FUNCTION, 20, "(fun (@i : int) %+-> #i)"),

    ANY(RULE_ANY_MODE, 16, "(let @C = #C in %+#T)"),
    ANY(RULE_ANY_MODE, 10, "(if #b then #T else #T)"),
    ANY(RULE_ANY_MODE | RULE_EFFECT, 10, "(#u; #T)"),
    ANY(RULE_ANY_MODE | RULE_EFFECT, 4, "(let %{local_ %}@Q = #Q in %+#T)"),
    ANY(0, 4, "(let @A, @B = #P in %+#T)"),
    ANY(0, 3, "(match #O with None -> #T | Some @A -> %+#T)"),
    ANY(0, 2, "(match #L with [] -> #T | @A :: @L -> %+#T)"),
    ANY(0, 2,
        "(match #t with Tip | Nil -> #T | Leaf @i -> %+#T %-| Node (@f, @t) -> %+#T %-| Box _ -> "
        "%lT)"),
    ANY(0, 1, "(match #i land 7 with 0 | 5 -> #T | 1 -> #T | 2 | 3 -> %lT | @i -> %+#T)"),
    ANY(0, 1,
        "(match Char.unsafe_chr (#i land 255) with '\\000' .. '\\002' | '?' -> #T "
        "| '\\004' | 'a' .. '\\250' -> #T | '\\255' -> %lT | _ -> #T)"),
    CALLS(1, "(let %h = object val mutable calls = %I method apply : %:F = fun %<@A %+-> "
             "calls <- calls + 1; note calls; #T %-end in %[Fsend %0%]#T)"),
    ANY(0, 1, "(Sys.opaque_identity #T)"), ANY(0, 1, "(fst (#T, #A))"),
    CALLS(8, "(match #A with %M)"), CALLS(2, "(match #A with exception %pe -> %+#T %-%M)"),
    CALLS(6, "(try #T with %X)"), CALLS(2, "(if #b then raise #e else #T)"),
    CALLS(
        1,
        "(let exception Out%h of %:A in try %[u(if %lb then raise_notrace (Out%0 %lA))%]#T %-with "
        "Out%0 @A -> %+#T)"),
    CALLS(4, "($F $A)"), CALLS(3, "($G $A $B)"), CALLS(1, "(let %h = $G $A in %0 #B)"),
    CALLS(1, "($K $P)"), CALLS(1, "($A |> $F)"), CALLS(1, "(Lazy.force #Z)"),
    CALLS(2, "(List.fold_left $H $T $L)"),
    CALLS(1, "(Fun.protect ~finally:(fun () -> note %I) (fun %<() -> #T))"),
    CALLS(4, "(let @R = ref #D in %+#u; %[D!%0%]#T)"),
    CALLS(1, "(let module M%h = struct let v = #A let f = #F end in %[AM%0.v%]%[FM%0.f%]#T)"),
    CALLS(1,
          "(let module M%h = (val (module struct type t = %:A let shown = #A let show = %dA end : "
          "Shown)) "
          "in note (M%0.show M%0.shown); #T)"),
    CALLS(1, "(let rec %h = (fun () -> %<%lA%-) :: %0 in %[A(List.hd (List.tl %0) ())%]#T)"),
    ANY(RULE_EFFECT | RULE_NO_CODE, 5,
        "(let %h = ref #T in for @i = 0 to %n do %+%[T!%0%]%0 := #T done; !%0)"),
    ANY(RULE_EFFECT | RULE_NO_CODE, 2,
        "(let %h = ref #T and %h = ref %n in %[T!%0%]while !%1 > 0 do decr %1; "
        "(try %0 := #T; #u with _ -> note (%dT !%0)) done; !%0)"),
    ANY(RULE_EFFECT | RULE_NO_CODE, 1,
        "(let %h = [| #T; #T; %lT |] in for %h = 0 to %n do %[T%0.(%1)%]%0.(%1) <- #T done; "
        "%0.(1))"),
    ANY(RULE_EFFECT | RULE_NO_CODE, 4,
        "(let @P = #P in let @Y = #Y in %+let %h = ref #T in for @i = 0 to _i2 do "
        "let @T = !%2 in %+%2 := %!#T%? done; !%2)"),
    ANY(0, 2,
        "(let %h = if #b then compare (%li : int) %li else #i in "
        "if %0 = 0 then #T else if %0 < 0 then #T else %lT)"),
    CALLS(2, "(let %h (@A, @B) = %<%+#T %-in if #b then %0 (#A, #B) else %0 %lP)"),
    CALLS(2, "(let %h @A = %<%+#T %-in let %{local_ %}@Q = #Q in %+"
             "match #t with Tip -> %0 #A | Leaf @i -> %+%0 #A %-| _ -> #T)"),
    CALLS(2, "(let %h = #Y in let @D = %0.(#i land 1) in %+#T)"),
    CALLS(2, "(let @D = !(#R) in %+#T)"), DEFINITIONS(AS_EXPRESSION)
};

static const Rule patterns[] = {
    ANY(RULE_LEAF, 6, "_"),
    ANY(RULE_LEAF, 6, "@T"),
    ANY(0, 1, "(%pT as @T)"),
    ANY(0, 5, "(%_%pT | %pT)"),
    LEAF(INT, 16, "%n"),
    LEAF(BOOL, 8, "true"),
    LEAF(BOOL, 8, "false"),
    LEAF(FLOAT, 4, "1.5"),
    LEAF(INT32, 4, "%nl"),
    LEAF(INT64, 4, "%nL"),
    LEAF(STRING, 20, "%S"),
    PURE(RECORD, 20, "{ count = %pi; place = %pp }"),
    PURE(CELL, 20, "{ hits = %pi; last = %pt }"),
    PURE(POINT, 20, "{ x = %pf; y = %pf }"),
    PURE(BODY, 20, "{ speed = %pf }"),
    LEAF(TREE, 6, "Tip"),
    LEAF(TREE, 6, "Nil"),
    PURE(TREE, 10, "(Leaf %pi)"),
    PURE(TREE, 10, "(Node (%pf, %pt))"),
    PURE(TREE, 5, "(Box { size = %pi; name = %ps })"),
    PURE(TREE, 4, "(Leaf @i | Node (_, Leaf %0))"),
    LEAF(TAG, 8, "(`Up : tag)"),
    LEAF(TAG, 8, "(`Down : tag)"),
    PURE(TAG, 8, "(`Step %pi : tag)"),
    PURE(TAG, 8, "(`Scale %pf : tag)"),
    LEAF(EXN, 5, "Not_found"),
    LEAF(EXN, 5, "Stop"),
    LEAF(EXN, 5, "Halt"),
    LEAF(EXN, 4, "Division_by_zero"),
    PURE(EXN, 12, "(Code %pi)"),
    PURE(EXN, 6, "(Measure (%pf, %ps))"),
    LEAF(LIST, 10, "[]"),
    PURE(LIST, 24, "(%pA :: %pT)"),
    LEAF(OPTION, 10, "None"),
    PURE(OPTION, 24, "(Some %pA)"),
    PURE(REF, 16, "{ contents = %pA }"),
    PURE(ARRAY, 16, "[| %_%pA; %pA |]"),
    PURE(PAIR, 80, "(%pA, %pB)"),
};

static const Rule items[] = {
    CALLS(14, "let %DC : %:C = try #C with _ -> %lC %*"),
    CALLS(4, "let %DR : %:R = ref %lD %*"),
    CALLS(2, "let (%DA, %DB) : %:P = try #P with _ -> %lP %*"),
    CALLS(10, "let () = try #u with e -> note (d_exn e)"),
    CALLS(4, "module F%h (X : sig val v : %:A val f : %:J end) = struct %[AX.v%]%[JX.f%]"
             "let w : %:C = try #C with _ -> %lC %[Cw%]let%a g (@A : %:A) : %:T = %+#T end %-"
             "module M%0 = F%0 (struct let f = fun %<(@A : %:A) %+-> #B %-let v = %lA end) "
             "%[FM%0.g%]%[CM%0.w%]"),
    CALLS(2, "module M%h : sig val f : %:F val v : %:D end = struct let v = %lD %[Dv%]"
             "let hidden = ref 0 let%a f %<@A = %+incr hidden; note !hidden; #T end %-"
             "%[FM%0.f%]%[DM%0.v%]"),
    CALLS(1, "class base%h (%h : %:D) = object (self) val mutable calls = 0 method step = 1 "
             "method apply : %:F = fun %<@A %+-> calls <- calls + step self; note calls; %[D%1%]#T "
             "end %-"
             "class derived%0 = object inherit base%0 %lD method! step = calls + %I end "
             "let %h = new derived%0 %[Fsend %3%]%[F(fun a -> send (new base%0 %lD) a)%]"),
    CALLS(1, "module rec M%h : sig val f : int -> %:F end = struct let f n %<@A = %+"
             "if n <= 0 then #T else %[FM%0.f (n - 1)%]#T end %-%[FM%0.f %n%]"),
    CALLS(1,
          "let%a rec %h n a = if n = 0 then a else if a land 1 = 0 then %0 (n - 1) (a + %I) else "
          "%0' a (n - 1) and%a %0' a n = %0 n (a * 3 + 1) let () = note (%0 (far ()) %I)"),
    DEFINITIONS(AS_ITEM)
};

Rules expression_rules(void)
{
    return (Rules){ expressions, COUNT_OF(expressions) };
}

Rules pattern_rules(void)
{
    return (Rules){ patterns, COUNT_OF(patterns) };
}

Rules item_rules(void)
{
    return (Rules){ items, COUNT_OF(items) };
}
