(* A literal is compiled to what the library's own parser makes of the same text. *)
let checked = ref 0
let same (type a b c d e f) (Format (literal, text) : (a, b, c, d, e, f) format6) =
  let (CamlinternalFormat.Fmt_EBB parsed) = CamlinternalFormat.fmt_ebb_of_string text in
  incr checked;
  if Obj.repr parsed <> Obj.repr literal then print_endline text
[@@warning "-40"]
let () =
  same ""; same "a"; same "text%%%@%!%,"; same "%c%C%0c%5c%s%S%b%B%a%t%r";
  same "%d%i%u%x%X%o%+d% i%#x%#X%#o%#d%#u%+x%+ d%+#u"; same "%ld%ni%Lx%l%n%L%N";
  same "%5d%-5d%05d%-05d%0d%-d%*d%-*d%0*d%.3d%05.3d%0*.*d%.d";
  same "%f%e%E%g%G%F%#F%h%H%+f% e%08.2f%-8.*f%.f"; same "%5s%-5S%05s%0s%.3s%-.*s%*B";
  same "%_d%_5lx%_s%_3S%_c%_0c%_C%_5.2f%_b%_r%_l%_[a]";
  same "%[a-z]%[^\n]%[]a]%[^]]%[a-]%[-a]%[a-c-e]%5[0-9_]%[%%a]%[a%@]%[ -%%]";
  same "%{%d%*s%}%(%s%a%_r%)%_{%c%}%_(%f%)%(%(%d%)%{%s%}@[<%d>%)";
  same "@[@]@[<hov 2>@{<tag>@}@[<%s %d>@[<"; same "@,@ @;@;<1 2>@;< 3 >@;<1 -2>@;<x>@;<1";
  same "@?@\n@.@@@%%@%d@<3>@< -1 >@<x@a@";
  print_int !checked
(* expect: 15 *)
