/* Everything in the runtime that knows the machine's registers. docs/runtime.md has the
 * conventions. In OCaml code, r11, r14 and rbp are free at a call. */
#include "runtime/abi.h"

#define STATE(field) caml_state + ABI_STATE_##field
#define ARGUMENT_REGISTERS rax, rbx, rdi, rsi, rdx, rcx, r8, r9, r12, r13
/* In the order of their numbers, with r11 in the place of rsp. */
#define SAVED_REGISTERS rax, rcx, rdx, rbx, r11, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14
#define SAVED_FLOATS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define SAVE_AREA 256

/* A partial application: two code pointers around the info, the function, the held arguments. */
#define PARTIAL_FUNCTION 24
#define PARTIAL_HELD 32

        .intel_syntax noprefix

.macro  function name
        .p2align 4
        .globl \name
        .type \name, @function
\name:  .cfi_startproc
.endm

.macro  end name
        .cfi_endproc
        .size \name, . - \name
.endm

.macro  pushed operand:vararg
        push \operand
        .cfi_adjust_cfa_offset 8
.endm

.macro  popped operand:vararg
        pop \operand
        .cfi_adjust_cfa_offset -8
.endm

.macro  store_all address, registers:vararg
        .set .Loffset, 0
        .irp register, \registers
        mov [\address + .Loffset], \register
        .set .Loffset, .Loffset + 8
        .endr
.endm

.macro  load_all address, registers:vararg
        .set .Loffset, 0
        .irp register, \registers
        mov \register, [\address + .Loffset]
        .set .Loffset, .Loffset + 8
        .endr
.endm

.macro  spill_arguments
        store_all (STATE(ARGUMENTS)), ARGUMENT_REGISTERS
.endm

.macro  reload_arguments
        load_all (STATE(ARGUMENTS)), ARGUMENT_REGISTERS
.endm

/* Copies `count` words, at least one, last first; zeroes `count`. */
.macro  copy_words to, from, count, scratch
9:      mov \scratch, [\from + \count * 8 - 8]
        mov [\to + \count * 8 - 8], \scratch
        dec \count
        jnz 9b
.endm

/* Saves every register at rsp, aligned for a call to C. */
.macro  save_registers
        pushed rbp
        mov rbp, rsp
        .cfi_def_cfa_register rbp
        sub rsp, SAVE_AREA
        and rsp, -16
        store_all rsp, SAVED_REGISTERS
        mov rax, [rbp]
        mov [rsp + 5 * 8], rax
        .irp n, SAVED_FLOATS
        movsd [rsp + 128 + \n * 8], xmm\n
        .endr
.endm

.macro  restore_registers
        mov rax, [rsp + 5 * 8]
        mov [rbp], rax
        mov [rsp + 5 * 8], rbp
        .irp n, SAVED_FLOATS
        movsd xmm\n, [rsp + 128 + \n * 8]
        .endr
        load_all rsp, SAVED_REGISTERS
        leave
        .cfi_def_cfa rsp, 8
.endm

/* An ArgumentFrame (frames.c) has `count` values, two words before them, and an odd size. */
.macro  open_argument_frame count, scratch
        mov \scratch, \count
        or \scratch, 1
        neg \scratch
        lea rsp, [rsp + \scratch * 8 - 16]
        mov [rsp], \count
        /* CFA = rsp + 32 + 8 * ([rsp] & -2). Valgrind aborts on an expression with an "or". */
        .cfi_escape 0x0f, 11, 0x77, 0, 0x06, 0x09, 0xfe, 0x1a, 0x33, 0x24, 0x77, 32, 0x22
.endm

.macro  close_argument_frame scratch
        mov \scratch, [rsp]
        or \scratch, 1
        lea rsp, [rsp + \scratch * 8 + 16]
        .cfi_def_cfa rsp, 8
.endm

.macro  raise
        mov rsp, [STATE(TRAP)]
        pop qword ptr [STATE(TRAP)]
        pop qword ptr [STATE(LOCAL_TOP)]
        pop r11
        jmp r11
.endm

        .text
        .globl caml_glue_start, caml_glue_end, caml_callback_return
caml_glue_start:

/* Allocation and the barrier */

function caml_call_gc
        save_registers
        lea rax, [rbp + 16]
        mov [STATE(STACK_TOP)], rax
        mov [caml_saved_registers], rsp
        mov [STATE(YOUNG_POINTER)], r15
        mov edi, r11d
        call caml_finish_allocation
        mov r15, [STATE(YOUNG_POINTER)]
        restore_registers
        ret
end caml_call_gc

        .irp bytes, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, ABI_MAX_FIXED_BYTES
function caml_call_gc_\bytes
        mov r11d, \bytes
        jmp caml_call_gc
end caml_call_gc_\bytes
        .endr

function caml_remember
        pushed rax
        mov rax, [r11]
        sub rax, [STATE(YOUNG_START)]
        ror rax, 1
        cmp rax, [caml_remembered + 24]
        jb 2f
1:      mov rax, [caml_remembered]
        cmp rax, [caml_remembered + 8]
        je 3f
        mov [rax], r11
        add rax, 8
        mov [caml_remembered], rax
2:      .cfi_remember_state
        popped rax
        ret
        .cfi_restore_state
3:      call make_room_to_remember
        jmp 1b
end caml_remember

make_room_to_remember:
        .cfi_startproc
        save_registers
        cmp [rsp - 16384], eax /* Overflow the stack here, if at all, with the set intact. */
        call caml_make_room_to_remember
        restore_registers
        ret
        .cfi_endproc

/* Exceptions */

function caml_raise_notrace
        raise
end caml_raise_notrace

function caml_ml_array_bound_error
        mov eax, offset caml_bound_exception
        jmp caml_raise_exn
end caml_ml_array_bound_error

function caml_reraise_exn
        xor edx, edx
        jmp 1f
end caml_reraise_exn

function caml_raise_exn
        mov edx, 1
1:      cmp byte ptr [STATE(BACKTRACE_ACTIVE)], 0
        jne 2f
        raise
2:      mov rbx, rax
        mov rdi, rax
        lea rsi, [rsp + 8]
        and rsp, -16
        .cfi_undefined rip
        call caml_record_backtrace_from
        mov rax, rbx
        raise
end caml_raise_exn

/* Applying the closure in r10 to r11 arguments. rbp holds the local stack's top, to which an
 * over-application returns it, or zero if the result may be local. A partial application
 * then is. */

function caml_apply_local
        xor ebp, ebp
        jmp .Lapply_any
end caml_apply_local

function caml_apply
        mov rbp, [STATE(LOCAL_TOP)]
.Lapply_several:
        movsx r14, byte ptr [r10 + ABI_CLOSURE_ARITY_OFFSET]
        cmp r14d, r11d
        jg .Lapply_partially
        jl .Lover
        jmp [r10 + 16]

.Lapply_any:
        cmp r11d, 1
        jne .Lapply_several
        movsx r14, byte ptr [r10 + ABI_CLOSURE_ARITY_OFFSET]
        cmp r14d, 1
        jg .Lapply_partially
        jmp [r10]

.Lapply_partially:
        test rbp, rbp
        jnz .Lpartial
        lea rbp, [r11 * 8 + 8 + PARTIAL_HELD]
        sub [STATE(LOCAL_TOP)], rbp
        mov rbp, [STATE(LOCAL_TOP)]
        jmp .Lfill_partial

/* The arguments that the function does not take wait in a frame. */
.Lover: spill_arguments
        sub r11, r14
        open_argument_frame r11, rax
        mov [rsp + 8], rbp
        lea rbp, [STATE(ARGUMENTS) + r14 * 8]
        copy_words (rsp + 16), rbp, r11, rax
        mov rax, [STATE(ARGUMENTS)]
        mov r11, [r10]
        cmp r14d, 1
        je 3f
        mov r11, [r10 + 16]
3:      call r11
.Lapply_rest:
        mov r10, rax
        mov r11, [rsp]
        mov rbp, [rsp + 8]
        mov r14, r11
        copy_words (STATE(ARGUMENTS)), (rsp + 16), r14, rax
        reload_arguments
        close_argument_frame r14
        cmp rbp, [STATE(LOCAL_TOP)]
        je .Lapply_any
        test rbp, rbp
        jz .Lapply_any
/* The first step left local blocks, which the rest may use: free them afterwards. */
        pushed rbp
        pushed rbp
        pushed 0
        mov rbp, [STATE(LOCAL_TOP)]
        call .Lapply_any
        mov r11, [rsp + 8]
        mov [STATE(LOCAL_TOP)], r11
        add rsp, 24
        .cfi_def_cfa_offset 8
        ret
end caml_apply

/* The same for a few arguments, which stay out of memory but for those that wait. */

.macro  waiting_arguments action, from, to
        .set .Lposition, 0
        .irp register, ARGUMENT_REGISTERS
        .if .Lposition >= \from && .Lposition < \to
        \action \register, (16 + 8 * (.Lposition - \from))
        .endif
        .set .Lposition, .Lposition + 1
        .endr
.endm

.macro  put_aside register, offset
        mov [rsp + \offset], \register
.endm

.macro  take_back register, offset
        mov \register, [rsp + \offset]
.endm

/* If the closure takes `taken` arguments, calls it, and applies the result to `rest` more. */
.macro  over_apply taken, rest
        cmp r14d, \taken
        jne 1f
        .set .Lframe, 16 + 8 * (\rest | 1)
        sub rsp, .Lframe
        .cfi_adjust_cfa_offset .Lframe
        mov rbp, [STATE(LOCAL_TOP)]
        mov qword ptr [rsp], \rest
        mov [rsp + 8], rbp
        waiting_arguments put_aside, \taken, (\taken + \rest)
        .if \taken == 1
        call [r10]
        .else
        call [r10 + 16]
        .endif
        mov rbp, [rsp + 8]
        cmp rbp, [STATE(LOCAL_TOP)]
        jne .Lapply_rest
        mov r10, rax
        waiting_arguments take_back, 0, \rest
        add rsp, .Lframe
        .cfi_adjust_cfa_offset -.Lframe
        .if \rest == 1
        jmp [r10]
        .else
        cmp byte ptr [r10 + ABI_CLOSURE_ARITY_OFFSET], \rest
        jne caml_apply_\rest
        jmp [r10 + 16]
        .endif
1:
.endm

        .irp count, 2, 3, 4, 5, ABI_MAX_FIXED_ARGUMENTS
function caml_apply_\count
        movzx r14d, byte ptr [r10 + ABI_CLOSURE_ARITY_OFFSET]
        .irp rest, 5, 4, 3, 2, 1
        .if \rest < \count
        over_apply (\count - \rest), \rest
        .endif
        .endr
        mov r11d, \count
        jmp caml_apply
end caml_apply_\count
        .endr

function caml_curry
        mov r11d, 1
        movsx r14, byte ptr [r10 + ABI_CLOSURE_ARITY_OFFSET]
.Lpartial:
        lea rbp, [r11 * 8 + 8 + PARTIAL_HELD]
        sub r15, rbp
        cmp r15, [STATE(YOUNG_LIMIT)]
        jb .Lcollect_for_partial
.Lfill_young_partial:
        mov rbp, r15
.Lfill_partial:
        .set .Lheld, 0
        .irp register, ARGUMENT_REGISTERS
        mov [rbp + 8 + PARTIAL_HELD + .Lheld * 8], \register
        .set .Lheld, .Lheld + 1
        cmp r11d, .Lheld
        je 1f
        .endr
        lea rbx, [r11 - ABI_INTEGER_ARGUMENTS]
        copy_words (rbp + 8 + PARTIAL_HELD + .Lheld * 8), (STATE(EXCESS)), rbx, rax
1:      lea rax, [rbp + 8]
        lea rbx, [r11 + PARTIAL_HELD / 8]
        shl rbx, ABI_HEADER_SIZE_SHIFT
        or rbx, ABI_TAG_CLOSURE
        mov [rbp], rbx
        mov [rax + PARTIAL_FUNCTION], r10
        sub r14, r11
        mov ebx, offset resume_many
        cmp r11d, 3
        ja 2f
        cmp r14d, 4
        ja 2f
        mov rbx, [quick_resumptions + r11 * 8 - 8]
2:      mov [rax + 16], rbx
        mov edi, offset caml_curry
        cmp r14d, 1
        cmovne rbx, rdi
        mov [rax], rbx
        shl r14, 56
        or r14, PARTIAL_FUNCTION / 8 * 2 + 1
        mov [rax + 8], r14
        ret

/* The function joins its arguments in a frame, where the collector finds them all. */
.Lcollect_for_partial:
        spill_arguments
        mov [STATE(ARGUMENTS) + r11 * 8], r10
        lea rbx, [r11 + 1]
        open_argument_frame rbx, rax
        copy_words (rsp + 16), (STATE(ARGUMENTS)), rbx, rax
        mov r11, rbp
        call caml_call_gc
        mov rbx, [rsp]
        lea r11, [rbx - 1]
        copy_words (STATE(ARGUMENTS)), (rsp + 16), rbx, rax
        mov r10, [STATE(ARGUMENTS) + r11 * 8]
        reload_arguments
        close_argument_frame rbp
        jmp .Lfill_young_partial
end caml_curry

/* A partial application receives its remaining arguments, and puts the held ones before them. */

.macro  resume held:vararg
        load_all (r10 + PARTIAL_HELD), \held
        mov r10, [r10 + PARTIAL_FUNCTION]
        jmp [r10 + 16]
.endm

/* For up to three held and four remaining. */
function caml_resume_partial
resume_1:
        mov rdx, rsi
        mov rsi, rdi
        mov rdi, rbx
        mov rbx, rax
        resume rax
        .p2align 4
resume_2:
        mov rcx, rsi
        mov rdx, rdi
        mov rsi, rbx
        mov rdi, rax
        resume rax, rbx
        .p2align 4
resume_3:
        mov r8, rsi
        mov rcx, rdi
        mov rdx, rbx
        mov rsi, rax
        resume rax, rbx, rdi
resume_many:
        spill_arguments
        movzx ebx, byte ptr [r10 + ABI_CLOSURE_ARITY_OFFSET]
        mov r11, [r10 - 8]
        shr r11, ABI_HEADER_SIZE_SHIFT
        sub r11, PARTIAL_HELD / 8
        lea rdi, [STATE(ARGUMENTS) + r11 * 8]
        copy_words rdi, (STATE(ARGUMENTS)), rbx, rax
        copy_words (STATE(ARGUMENTS)), (r10 + PARTIAL_HELD), r11, rax
        reload_arguments
        mov r10, [r10 + PARTIAL_FUNCTION]
        jmp [r10 + 16]
end caml_resume_partial

caml_glue_end:

/* From C to OCaml */

function caml_enter_ocaml
        .irp register, rbx, rbp, r12, r13, r14, r15
        pushed \register
        .cfi_rel_offset \register, 0
        .endr
        /* A CallbackFrame (frames.c). */
        pushed qword ptr [caml_saved_registers]
        pushed qword ptr [STATE(STACK_TOP)]
        pushed offset .Lcallback_raised
        pushed qword ptr [STATE(LOCAL_TOP)]
        pushed qword ptr [STATE(TRAP)]
        mov [STATE(TRAP)], rsp
        mov r15, [STATE(YOUNG_POINTER)]
        mov rbp, [STATE(LOCAL_TOP)]
        mov r10, rdi
        mov r11, rsi
        reload_arguments
        call .Lapply_any
caml_callback_return:
        popped qword ptr [STATE(TRAP)]
        add rsp, 16
        .cfi_adjust_cfa_offset -16
        jmp 1f
.Lcallback_raised:
        or rax, 2
1:      mov [STATE(YOUNG_POINTER)], r15
        popped qword ptr [STATE(STACK_TOP)]
        popped qword ptr [caml_saved_registers]
        .irp register, r15, r14, r13, r12, rbp, rbx
        popped \register
        .endr
        ret
end caml_enter_ocaml

function caml_raise_from_c
        mov rax, rdi
        mov r15, [STATE(YOUNG_POINTER)]
        raise
end caml_raise_from_c

function caml_run_on_stack
        .cfi_undefined rip
        mov rsp, rsi
        call rdi
        ud2
end caml_run_on_stack

/* Static values */

        .section .rodata
        .p2align 3
quick_resumptions:
        .quad resume_1, resume_2, resume_3

        .data
        .p2align 3
        .globl caml_atom_table, caml_atom
caml_atom_table:
        .set .Ltag, 0
        .rept 257
        .quad .Ltag & 255
        .set .Ltag, .Ltag + 1
        .endr
        .set caml_atom, caml_atom_table + 8

.macro  string label, text
        .quad ABI_HEADER((2f - 1f) / 8, ABI_TAG_STRING)
\label:
1:      .ascii "\text"
3:      .fill 7 - (3b - 1b) % 8
        .byte 7 - (3b - 1b) % 8
2:
.endm

.macro  exception name, id
        .globl caml_exn_\name
        .quad ABI_HEADER(2, ABI_TAG_OBJECT)
caml_exn_\name:
        .quad .Lname_\name, \id * 2 + 1
        string .Lname_\name, \name
.endm

#define DEFINE_EXCEPTION(name, id) exception name, id;
        ABI_EXCEPTIONS(DEFINE_EXCEPTION)

        .globl caml_bound_exception
        .quad ABI_HEADER(2, 0)
caml_bound_exception:
        .quad caml_exn_Invalid_argument, .Lbound_message
        string .Lbound_message, "index out of bounds"

        .section .note.GNU-stack, "", @progbits
