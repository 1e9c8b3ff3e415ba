/* `alignas` is refused where the program reaches it. */
#define alignas _Alignas
#define alignof _Alignof
