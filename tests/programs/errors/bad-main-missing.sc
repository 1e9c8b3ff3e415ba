int mian(void) { return 0; }  // error: bad-main
