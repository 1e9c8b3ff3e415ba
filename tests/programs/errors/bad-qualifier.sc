typedef private int secret;

private open int both;  // error: bad-qualifier
open secret shown;      // error: bad-qualifier
int *private pointer;   // error: bad-qualifier

int main(void) { return 0; }
