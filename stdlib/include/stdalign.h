/* Alignment shows only in the sizes and offsets of structs. */
#define alignas _Alignas
#define alignof _Alignof
