/* Accepted, and without effect. */
#define noreturn _Noreturn
