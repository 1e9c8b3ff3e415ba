int main(void) { return 0; }

/* The end of this comment was lost.  // error: syntax
