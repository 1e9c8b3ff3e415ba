/* A failed assertion is a fault. As in C, each inclusion looks at NDEBUG afresh. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) __secc_assert((__VA_ARGS__), #__VA_ARGS__)
#endif

#define static_assert _Static_assert
