#include "compiler/driver/flags.h"

#include <string.h>

#define IN_COMMAND(field) offsetof(Command, field)
#define IN_OPTIONS(field) offsetof(Command, options.field)

static const Flag flags[] = {
    { "What to make (by default, an executable)", .kind = FLAG_HEADING },
    { "-c", NULL, FLAG_GOAL, GOAL_OBJECTS, "compile, and do not link" },
    { "-a", NULL, FLAG_GOAL, GOAL_LIBRARY, "build a library: a .cmxa and a .a" },
    { "-pack", NULL, FLAG_SWITCH, IN_COMMAND(packs), "build one unit with these as its modules" },
    { "-for-pack", "MODULE", FLAG_TEXT, IN_OPTIONS(pack), "compile for -pack to put in MODULE" },
    { "-i", NULL, FLAG_GOAL, GOAL_SIGNATURE, "print the inferred interface" },
    { "-stop-after", "PASS", FLAG_STOP_AFTER, 0, "stop after parsing or typing" },
    { "-o", "FILE", FLAG_TEXT, IN_COMMAND(output), "name the output" },
    { "-S", NULL, FLAG_SWITCH, IN_OPTIONS(keep_assembly), "also write the assembly" },
    { "-g", NULL, FLAG_CODE, IN_OPTIONS(debug), "record backtraces" },

    { "Inputs", .kind = FLAG_HEADING },
    { "-", "FILE", FLAG_INPUT, INPUT_UNIT, "take FILE as a file even if it begins with a dash" },
    { "-impl", "FILE", FLAG_INPUT, INPUT_IMPLEMENTATION, "compile FILE as a .ml" },
    { "-intf", "FILE", FLAG_INPUT, INPUT_INTERFACE, "compile FILE as a .mli" },
    { "-intf-suffix", "SUFFIX", FLAG_TEXT, IN_COMMAND(interface_suffix),
      "the suffix of interfaces, instead of .mli" },
    { "-I", "DIR", FLAG_LIST, IN_COMMAND(user_dirs), "search DIR; +DIR is under the library" },
    { "-nostdlib", NULL, FLAG_SWITCH, IN_COMMAND(no_standard_dir),
      "do not search the standard library's folder" },
    { "-pp", "COMMAND", FLAG_TEXT, IN_COMMAND(preprocessor),
      "read what this shell command prints for each source" },
    { "-args", "FILE", FLAG_ARGUMENTS, '\n', "read arguments from FILE, one a line; also @FILE" },
    { "-args0", "FILE", FLAG_ARGUMENTS, '\0', "the same, each ended by a NUL" },

    { "The language", .kind = FLAG_HEADING },
    { "-open", "MODULE", FLAG_LIST, IN_OPTIONS(open_modules), "open MODULE first" },
    { "-nopervasives", NULL, FLAG_SWITCH, IN_OPTIONS(no_pervasives), "do not open Stdlib" },
    { "-no-alias-deps", NULL, FLAG_SWITCH, IN_OPTIONS(no_alias_deps),
      "a module alias is no dependency" },
    { "-nolabels", NULL, FLAG_SWITCH, IN_OPTIONS(no_labels),
      "ignore labels that are not optional" },
    { "-rectypes", NULL, FLAG_SWITCH, IN_OPTIONS(recursive_types), "allow any recursive type" },
    { "-strict-sequence", NULL, FLAG_SWITCH, IN_OPTIONS(strict_sequence),
      "the left of a semicolon must be unit" },
    { "-unsafe", NULL, FLAG_CODE, IN_OPTIONS(unsafe),
      "do not check the bounds of a.(i) and s.[i]" },
    { "-noassert", NULL, FLAG_CODE, IN_OPTIONS(no_assert), "do not check assertions" },
    { "-w", "LIST", FLAG_WARNINGS, false, "turn warnings on (+), off (-) or into errors (@)" },
    { "-warn-error", "LIST", FLAG_WARNINGS, true, "choose the warnings that are errors" },
    { "-alert", "LIST", FLAG_ALERTS, 0,
      "turn the alert \"deprecated\" on (+), off (-) or into an error (@)" },

    { "Optimisation", .kind = FLAG_HEADING },
    { "-O0", NULL, FLAG_LEVEL, LEVEL_O0, "no inlining, no unrecursification" },
    { "-Oclassic", NULL, FLAG_LEVEL, LEVEL_CLASSIC, "closure conversion alone" },
    { "-O2", NULL, FLAG_LEVEL, LEVEL_O2, "closure conversion, then Simplify (the default)" },
    { "-O3", NULL, FLAG_LEVEL, LEVEL_O3, "the same, with a bolder policy" },
    { "-no-loopify", NULL, FLAG_CODE, IN_OPTIONS(no_loopify), "no unrecursification" },
    { "-opaque", NULL, FLAG_CODE, IN_OPTIONS(opaque), "let no other unit inline from this one" },
    { "-inlining-report", NULL, FLAG_SWITCH, IN_OPTIONS(inlining_report),
      "write NAME.inlay.jsonl beside each object" },
    { "-inlining-report-in-object", NULL, FLAG_SWITCH, IN_COMMAND(embeds_log),
      "keep the log inside the object, for inlay exec" },
    { "-inlining-replay", "FILE", FLAG_TEXT, IN_OPTIONS(replay_file),
      "force the outcomes that FILE lists" },
    { "-inlining-profile", NULL, FLAG_SWITCH, IN_OPTIONS(inlining_profile),
      "count executions into $INLAY_PROFILE" },

    { "Linking and C", .kind = FLAG_HEADING },
    { "-linkall", NULL, FLAG_SWITCH, IN_COMMAND(link_all), "link the units that nothing uses too" },
    { "-cc", "COMMAND", FLAG_WORDS, IN_COMMAND(c_compiler), "the C compiler, instead of cc" },
    { "-ccopt", "OPTIONS", FLAG_WORDS, IN_COMMAND(c_options), "pass OPTIONS to the C compiler" },
    { "-cclib", "OPTIONS", FLAG_INPUT, INPUT_C_OBJECT, "pass OPTIONS to the linker" },
    { "-noautolink", NULL, FLAG_SWITCH, IN_COMMAND(no_autolink),
      "ignore the C options that libraries remember" },
    { "-verbose", NULL, FLAG_SWITCH, IN_COMMAND(verbose), "print each command that is run" },

    { "Dependencies", .kind = FLAG_HEADING },
    { "-depend", NULL, FLAG_GOAL, GOAL_DEPENDENCIES, "print Makefile rules, as ocamldep does" },
    { "-modules", NULL, FLAG_SWITCH, IN_COMMAND(depend_modules), "print module names instead" },
    { "-sort", NULL, FLAG_SWITCH, IN_COMMAND(depend_sort),
      "print the files in an order that builds" },
    { "-all", NULL, FLAG_SWITCH, IN_COMMAND(depend_all),
      "name every file that is read or written" },
    { "-ml-synonym", "EXT", FLAG_LIST, IN_COMMAND(ml_synonyms),
      "take files that end in EXT for .ml" },
    { "-mli-synonym", "EXT", FLAG_LIST, IN_COMMAND(mli_synonyms), "the same for .mli" },
    { "-native", NULL, FLAG_SWITCH, IN_COMMAND(depend_native), "print no rule for a .cmo" },
    { "-bytecode", NULL, FLAG_SWITCH, IN_COMMAND(depend_bytecode), "print no rule for a .cmx" },

    { "Looking inside", .kind = FLAG_HEADING },
    { "-dlambda", NULL, FLAG_SWITCH, IN_OPTIONS(dump_lambda), "print Lambda" },
    { "-drawflambda", NULL, FLAG_SWITCH, IN_OPTIONS(dump_raw_flambda),
      "print the IR after closure conversion" },
    { "-dflambda", NULL, FLAG_SWITCH, IN_OPTIONS(dump_flambda), "print the final IR" },
    { "-dtimings", NULL, FLAG_SWITCH, IN_OPTIONS(dump_timings), "time each pass" },
    { "-dcheck", NULL, FLAG_SWITCH, IN_OPTIONS(check_ir), "check the IR after each pass" },

    { "Information", .kind = FLAG_HEADING },
    { "-where", NULL, FLAG_GOAL, GOAL_WHERE, "print the standard library's folder" },
    { "-config", NULL, FLAG_GOAL, GOAL_CONFIG, "print the configuration, as ocamlopt does" },
    { "-config-var", "NAME", FLAG_TEXT, IN_COMMAND(config_variable), "print one value of it" },
    { "-version", NULL, FLAG_GOAL, GOAL_VERSION, "print the standard library's OCaml version" },
    { "-vnum", NULL, FLAG_GOAL, GOAL_VERSION, NULL },
    { "--version", NULL, FLAG_GOAL, GOAL_BANNER, "print Inlay's version; also -v" },
    { "-v", NULL, FLAG_GOAL, GOAL_BANNER, NULL },
    { "--help", NULL, FLAG_GOAL, GOAL_HELP, "print this help; also -help" },
    { "-help", NULL, FLAG_GOAL, GOAL_HELP, NULL },

    { "-ppx", "COMMAND", FLAG_REFUSED, 0, "expand the source to text first, or use -pp" },
    { "-shared", NULL, FLAG_REFUSED, 0, "link the units into the executable" },
    { "-output-obj", NULL, FLAG_REFUSED, 0, "link the C code into an OCaml executable" },
    { "-output-complete-obj", NULL, FLAG_REFUSED, 0, "link the C code into an OCaml executable" },
    { "-unsafe-string", NULL, FLAG_REFUSED, 0, "use Bytes for strings that change" },
    { "-unboxed-types", NULL, FLAG_REFUSED, 0, "mark each type [@@unboxed]" },
};

/* Build tools pass these. Each is the default, or tunes something that Inlay does not have. */
static const char ignored_switches[] =
    " -absname -alias-deps -annot -app-funct -bin-annot -bin-annot-occurrences -compact -custom"
    " -dtypes -fPIC -fno-PIC -function-sections -keep-docs -keep-locs -labels -no-g"
    " -no-insn-sched -no-keep-docs -no-keep-locs -no-principal -no-rectypes -no-strict-formats"
    " -no-strict-sequence -no-unbox-free-vars-of-closures -no-unbox-specialised-args"
    " -no-unboxed-types -nodynlink -one-line -principal -remove-unused-arguments -safe-string"
    " -short-paths -slash -strict-formats -thread -unbox-closures -insn-sched -linscan"
    " -no-float-const-prop -with-runtime ";
static const char ignored_settings[] =
    " -color -dllib -dllpath -error-style -inline -inline-branch-factor"
    " -inline-lifting-benefit -inline-max-unroll -inline-toplevel -match-context-rows -rounds"
    " -unbox-closures-factor ";

static bool lists(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *found = list; (found = strstr(found + 1, name)) != NULL;)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

const Flag *flag_named(const char *name)
{
    static const Flag ignored_switch = { .kind = FLAG_IGNORED };
    static const Flag ignored_setting = { .value = "VALUE", .kind = FLAG_IGNORED };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(flags[i].name, name) == 0)
            return &flags[i];
    if (lists(ignored_switches, name))
        return &ignored_switch;
    return lists(ignored_settings, name) ? &ignored_setting : NULL;
}

enum { HELP_COLUMN = 32 };

static void begin_row(Buffer *out, const char *name, const char *value)
{
    int width = HELP_COLUMN - (int)strlen(name);
    buffer_format(out, "  %s %-*s ", name, width, value == NULL ? "" : value);
}

void command_help(Buffer *out)
{
    buffer_add_text(out,
                    "Usage: inlayc [FLAG]... FILE...\n"
                    "Compile and link OCaml, as ocamlopt does, and log each inlining decision.\n"
                    "A FILE is a .ml, .mli, .cmx, .cmxa, .c, .o or .a. The flags in\n"
                    "$INLAYC_FLAGS follow those of the command line.\n");
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->kind == FLAG_HEADING) {
            buffer_format(out, "\n%s:\n", flag->name);
        } else if (flag->kind != FLAG_REFUSED && flag->help != NULL) {
            begin_row(out, flag->name, flag->value);
            buffer_format(out, "%s\n", flag->help);
        }
    }
    buffer_add_text(out, "\nThe inlining policy (also with the prefix -flambda2):\n");
#define ADD_ROW(field, flag, classic, o2, o3) \
    begin_row(out, flag, "N"); \
    buffer_format(out, "%g; %g at -O3, %g at -Oclassic\n", (double)(o2), (double)(o3), \
                  (double)(classic));
    POLICY_PARAMETERS(ADD_ROW)
#undef ADD_ROW
    buffer_add_text(out, "\nExamples:\n"
                         "  inlayc -O3 -inlining-report vec.ml main.ml -o main\n"
                         "  inlayc -c -I lib -inline-threshold 40 main.ml\n"
                         "  inlayc -a vec.cmx matrix.cmx -o linear.cmxa\n"
                         "  inlayc -depend -sort *.ml *.mli\n");
}
