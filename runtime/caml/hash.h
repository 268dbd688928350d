/* The steps of Hashtbl.hash, for the hash functions of custom blocks. */
#ifndef CAML_HASH_H
#define CAML_HASH_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

uint32_t caml_hash_mix_uint32(uint32_t hash, uint32_t word);
uint32_t caml_hash_mix_intnat(uint32_t hash, intnat number);
uint32_t caml_hash_mix_int64(uint32_t hash, int64_t number);
uint32_t caml_hash_mix_double(uint32_t hash, double number);
uint32_t caml_hash_mix_float(uint32_t hash, float number);
uint32_t caml_hash_mix_string(uint32_t hash, value string);

CAML_END_DECLARATIONS
#endif
