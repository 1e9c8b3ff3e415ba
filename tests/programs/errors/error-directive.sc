// flags: -DWIDTH=12
#if WIDTH % 8 != 0
#error WIDTH must be whole bytes  // error: error-directive
#endif
#if WIDTH > 64
#error this group is skipped
#endif

int main(void) { return 0; }
